package kernel

import "golang.org/x/sys/cpu"

var isNative = cpu.X86.HasAVX2 && cpu.X86.HasFMA

var multipliesBytes = isNative
