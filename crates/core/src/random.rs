use rand::SeedableRng;

/// A 32-bit generator, because the JavaScript back end has no fast 64-bit integers.
pub type Random = rand_xoshiro::Xoshiro128PlusPlus;

/// One of the independent streams of a seed.
pub fn stream(seed: u32, stream: u32) -> Random {
    Random::seed_from_u64(u64::from(seed) << 32 | u64::from(stream))
}
