package kernel

const isNative = true // every arm64 has NEON
