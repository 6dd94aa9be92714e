//! A document's `components.schemas`.

use std::collections::{BTreeMap, BTreeSet};

use serde::Deserialize;
use serde_json::{Value, json};
use utoipa::ToSchema;

const PATH: &str = "#/components/schemas/";

#[derive(Clone, Default, Deserialize)]
pub struct Schemas(BTreeMap<String, Value>);

pub fn reference(name: &str) -> Value {
    json!({"$ref": format!("{PATH}{name}")})
}

/// Without the schemas that it refers to.
pub fn schema_of<T: ToSchema>() -> Value {
    json!(T::schema())
}

impl Schemas {
    /// Adds a type's schema and all that it refers to, and gives a reference to it.
    pub fn add<T: ToSchema>(&mut self) -> Value {
        let schema = self.inline::<T>();
        self.add_derived(&T::name(), schema);
        reference(&T::name())
    }

    /// Gives a type's schema itself, and adds all that it refers to.
    pub fn inline<T: ToSchema>(&mut self) -> Value {
        let mut parts = Vec::new();
        T::schemas(&mut parts);
        for (name, part) in parts {
            self.add_derived(&name, json!(part));
        }
        schema_of::<T>()
    }

    fn add_derived(&mut self, name: &str, schema: Value) {
        let known = self.0.entry(name.into()).or_insert_with(|| schema.clone());
        assert!(*known == schema, "two types have the schema name {name}");
    }

    /// Replaces any schema of this name, and gives a reference to it.
    pub fn set(&mut self, name: &str, schema: Value) -> Value {
        self.0.insert(name.into(), schema);
        reference(name)
    }

    /// The schema that this one refers to, or else this one.
    pub fn resolve<'a>(&'a self, schema: &'a Value) -> &'a Value {
        let Some(name) = name_in(schema) else { return schema };
        self.0.get(name).unwrap_or_else(|| panic!("the schema {name} is referred to, but has not been added"))
    }

    pub fn values_mut(&mut self) -> impl Iterator<Item = &mut Value> {
        self.0.values_mut()
    }

    pub fn into_used_by(mut self, document: &Value, also_keep: &[&str]) -> Value {
        let mut used = BTreeSet::from_iter(also_keep.iter().map(|&name| name.to_owned()));
        self.find_used(document, &mut used);
        self.0.retain(|name, _| used.contains(name));
        json!(self.0)
    }

    fn find_used(&self, value: &Value, used: &mut BTreeSet<String>) {
        if name_in(value).is_some_and(|name| used.insert(name.into())) {
            self.find_used(self.resolve(value), used);
        }
        match value {
            Value::Array(items) => items.iter().for_each(|item| self.find_used(item, used)),
            Value::Object(fields) => fields.values().for_each(|field| self.find_used(field, used)),
            _ => {}
        }
    }
}

fn name_in(schema: &Value) -> Option<&str> {
    schema["$ref"].as_str()?.strip_prefix(PATH)
}
