package shell

import "slices"

// HidesFailure reports whether a script's exit code does not say how its checks ended or, if it
// runs none, the last thing that it did other than look.
func HidesFailure(script string) bool {
	parts := Parts(script)
	if slices.ContainsFunc(parts, Part.isCheck) {
		return slices.ContainsFunc(parts, func(p Part) bool { return p.IsHidden && p.isCheck() })
	}
	for _, p := range slices.Backward(parts) {
		if !p.isHelper && !p.onlyLooks() {
			return p.IsHidden
		}
	}
	return false
}
