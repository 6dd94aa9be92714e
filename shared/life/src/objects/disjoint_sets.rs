//! Numbered items that are merged into sets (union-find).

#[derive(Clone)]
pub(super) struct DisjointSets {
    /// An earlier item of the same set, or the item itself if it is the first.
    parents: Vec<u32>,
}

impl DisjointSets {
    pub fn new(items: usize) -> Self {
        Self { parents: (0..items as u32).collect() }
    }

    /// The first item of an item's set.
    pub fn find(&mut self, mut item: usize) -> usize {
        while self.parents[item] as usize != item {
            let grandparent = self.parents[self.parents[item] as usize];
            self.parents[item] = grandparent;
            item = grandparent as usize;
        }
        item
    }

    pub fn merge(&mut self, a: usize, b: usize) {
        let a = self.find(a);
        let b = self.find(b);
        self.parents[a.max(b)] = a.min(b) as u32;
    }

    /// Numbers the sets from 0, in the order of their first items. Gives each item's number, and how many there are.
    pub fn into_numbers(self) -> (Vec<u32>, usize) {
        let mut numbers = self.parents;
        let mut count = 0;
        for item in 0..numbers.len() {
            let parent = numbers[item] as usize;
            if parent == item {
                numbers[item] = count;
                count += 1;
            } else {
                numbers[item] = numbers[parent];
            }
        }
        (numbers, count as usize)
    }
}
