//! Maps byte offsets in generated text back to the text that it was made from.

/// Anchors must be added in the order of the generated text.
#[derive(Clone, Debug, Default)]
pub struct OffsetMap {
    anchors: Vec<Anchor>,
}

#[derive(Clone, Copy, Debug)]
struct Anchor {
    generated: u32,
    original: u32,
    /// How many bytes from here on are the same in both texts.
    copied: u32,
}

impl OffsetMap {
    pub fn add_copy(&mut self, generated: u32, original: u32, copied: u32) {
        self.anchors.push(Anchor { generated, original, copied });
    }

    /// Everything up to the next anchor stands for this one place.
    pub fn add_point(&mut self, generated: u32, original: u32) {
        self.add_copy(generated, original, 0);
    }

    pub fn original(&self, generated: u32) -> u32 {
        let passed = self.anchors.partition_point(|anchor| anchor.generated <= generated);
        self.anchors[..passed]
            .last()
            .map_or(0, |anchor| anchor.original + (generated - anchor.generated).min(anchor.copied))
    }
}
