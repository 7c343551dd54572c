package claude

import (
	"path/filepath"

	"lore/internal/system/textfile"
	"lore/internal/text/jsonscan"
)

// defaultRetentionDays applies when no settings file says otherwise.
const defaultRetentionDays = 30

// Retention is how long Claude Code keeps transcripts.
type Retention struct {
	Days int `json:"cleanup_period_days"`

	// File is the settings file that says so or, for the default, the one to change.
	File      string `json:"settings_file"`
	IsDefault bool   `json:"is_default"`
}

// ReadRetention finds cleanupPeriodDays as the client would in projectDir: local
// settings over the project's over the user's. Like the client, it passes over a file
// that it cannot parse.
func ReadRetention(configDir, projectDir string) Retention {
	userSettings := filepath.Join(configDir, "settings.json")
	for _, file := range []string{
		filepath.Join(projectDir, ".claude", "settings.local.json"), filepath.Join(projectDir, ".claude", "settings.json"), userSettings,
	} {
		content, err := textfile.Read(file)
		if err != nil {
			continue
		}
		s := jsonscan.New([]byte(content))
		s.Skip()
		if s.Finish() != nil {
			continue
		}
		if value := rawField([]byte(content), "cleanupPeriodDays"); len(value) > 0 && '0' <= value[0] && value[0] <= '9' {
			const longerThanAnyone = 1 << 30
			return Retention{Days: int(min(jsonscan.New(value).Float(), longerThanAnyone)), File: file}
		}
	}
	return Retention{Days: defaultRetentionDays, File: userSettings, IsDefault: true}
}
