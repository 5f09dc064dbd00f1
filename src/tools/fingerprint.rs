//! A hash that is the same on every platform. `std::hash::Hash` is not: it writes lengths and
//! numbers in the processor's own width and byte order.

use std::hash::Hasher;

use fnv::FnvHasher;

#[derive(Default)]
pub(super) struct Fingerprint(FnvHasher);

impl Fingerprint {
    pub(super) fn number(&mut self, number: u64) {
        self.0.write(&number.to_le_bytes());
    }

    pub(super) fn text(&mut self, text: &str) {
        self.0.write(text.as_bytes());
        // No text has this byte.
        self.0.write(&[0xff]);
    }

    pub(super) fn finish(&self) -> u64 {
        self.0.finish()
    }
}

#[test]
fn it_is_fnv_1a_of_fixed_width_little_endian_bytes() {
    let mut fingerprint = Fingerprint::default();
    fingerprint.number(258);
    fingerprint.text("é");
    assert_eq!(fingerprint.finish(), 0xac6c_91cc_8107_2d79);
}
