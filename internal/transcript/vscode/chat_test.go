package vscode

import "testing"

func TestTheFolderThatTheModelWasToldOf(t *testing.T) {
	for told, want := range map[string]string{`/w/my shop \n- /w/blog \n`: "/w/my shop", `c:\\new\\shop \nI am`: `c:\new\shop`, `"`: ""} {
		if got := toldFolder([]byte(`{"text":"I am working in a workspace with the following folders:\n- ` + told + `"}`)); got != want {
			t.Errorf("%s gave %q", told, got)
		}
	}
}
