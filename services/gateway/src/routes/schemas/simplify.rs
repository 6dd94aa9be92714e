//! Rewrites what utoipa derives into shapes that client generators take, and that people can read.

use serde_json::{Map, Value, json};

use super::named::Schemas;

/// Simplifies every schema within `value`.
pub fn simplify(value: &mut Value, named: &Schemas) {
    if value.get("allOf").is_some() {
        *value = flat_object(value, named);
    } else if let Some(schema) = nullable_scalar(value) {
        *value = schema;
    } else if let Some([only]) = value["enum"].as_array().map(Vec::as_slice) {
        value["const"] = only.clone();
        value.as_object_mut().expect("it has an `enum`").shift_remove("enum");
    }
    match value {
        Value::Array(items) => items.iter_mut().for_each(|item| simplify(item, named)),
        Value::Object(fields) => fields.values_mut().for_each(|field| simplify(field, named)),
        _ => {}
    }
}

/// "A number or null" as one schema with two types, so that its range is in plain sight.
fn nullable_scalar(schema: &Value) -> Option<Value> {
    let [scalar, null] = schema["oneOf"].as_array()?.as_slice() else { return None };
    if null["type"] != "null" || scalar.get("minimum").is_none() {
        return None;
    }
    let mut types = scalar["type"].as_array().cloned().unwrap_or_else(|| vec![scalar["type"].clone()]);
    types.push("null".into());
    let mut merged = scalar.clone();
    merged["type"] = types.into();
    if let Some(description) = schema.get("description") {
        merged["description"] = description.clone();
    }
    Some(merged)
}

/// One object with the fields of all the parts that `#[serde(flatten)]` or an enum's tag has joined.
pub fn flat_object(schema: &Value, named: &Schemas) -> Value {
    let fields = Fields::of(schema, named);
    let mut flat = json!({"type": "object"});
    if let Some(description) = named.resolve(schema).get("description") {
        flat["description"] = description.clone();
    }
    flat["required"] = fields.required.into();
    flat["properties"] = fields.properties.into();
    flat
}

#[derive(Default)]
struct Fields {
    properties: Map<String, Value>,
    required: Vec<Value>,
}

impl Fields {
    fn of(schema: &Value, named: &Schemas) -> Self {
        let schema = named.resolve(schema);
        let list = |keyword: &str| schema[keyword].as_array().into_iter().flatten();
        let mut fields = Self::default();
        fields.add(Self {
            properties: schema["properties"].as_object().cloned().unwrap_or_default(),
            required: list("required").cloned().collect(),
        });
        for part in list("allOf") {
            fields.add(Self::of(part, named));
        }
        // These are the variants of an untagged enum or of an `Option`, so none of their fields is always there.
        for variant in list("oneOf") {
            fields.add(Self { required: Vec::new(), ..Self::of(variant, named) });
        }
        fields
    }

    /// Of two fields with one name, the first stays.
    fn add(&mut self, other: Self) {
        for (name, property) in other.properties {
            self.properties.entry(name).or_insert(property);
        }
        for name in other.required {
            if !self.required.contains(&name) {
                self.required.push(name);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check(mut schema: Value, expected: Value) {
        let mut named = Schemas::default();
        let closed = json!({"required": ["why"], "properties": {"why": {}}, "additionalProperties": false});
        named.set("Part", closed);
        simplify(&mut schema, &named);
        assert_eq!(schema, expected);
    }

    #[test]
    fn flattened_parts_become_one_open_object() {
        let part = json!({"$ref": "#/components/schemas/Part"});
        let tag = json!({"required": ["type"], "properties": {"type": {"enum": ["A"]}}});
        let properties = json!({"why": {}, "type": {"const": "A"}});
        check(
            json!({"allOf": [part, tag]}),
            json!({"type": "object", "required": ["why", "type"], "properties": properties}),
        );
        check(
            json!({"allOf": [{"oneOf": [{"type": "null"}, part]}, tag]}),
            json!({"type": "object", "required": ["type"], "properties": properties}),
        );
    }

    #[test]
    fn an_optional_number_keeps_its_range() {
        check(
            json!({"oneOf": [{"type": "integer", "minimum": 2}, {"type": "null"}], "description": "Size"}),
            json!({"type": ["integer", "null"], "minimum": 2, "description": "Size"}),
        );
    }
}
