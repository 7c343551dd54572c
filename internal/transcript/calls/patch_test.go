package calls

import (
	"fmt"
	"testing"
)

func TestPatch(t *testing.T) {
	got := fmt.Sprintf("%q", Patch("*** Begin Patch\n*** Add File: new.go\n+package x\n*** Update File: old.go\n@@ func a\n keep\n-was\n+is\n@@\n-gone\n"+
		"*** Delete File: junk.go\n*** End Patch\n"))
	const want = `[{"new.go" "write" [{"" "package x\n"}]} {"old.go" "edit" [{"keep\nwas\n" "keep\nis\n"} {"gone\n" ""}]} {"junk.go" "edit" []}]`
	if got != want {
		t.Errorf("got %s", got)
	}
}
