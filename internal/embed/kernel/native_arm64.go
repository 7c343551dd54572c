package kernel

import "golang.org/x/sys/cpu"

const isNative = true // every arm64 has NEON

var multipliesBytes = cpu.ARM64.HasASIMDDP
