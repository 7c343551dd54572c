package setup

import (
	"io/fs"
	"path/filepath"
	"strings"

	"lore"
)

// skillName has lore's name in it, since only Claude Code puts a plugin's before its skills.
const skillName = "lore-recall"

// recallSkill returns the plugin's recall skill for a peer: with its names for the tools, and
// without what only Claude Code understands.
func recallSkill(p peer) ([]byte, error) {
	source, err := fs.ReadFile(lore.Marketplace(), "plugin/skills/recall/SKILL.md")
	if err != nil {
		return nil, err
	}
	head, body, _ := strings.Cut(strings.ReplaceAll(string(source), "\r\n", "\n"), "\n---\n")
	skill := []byte("---\nname: " + skillName + "\n")
	for line := range strings.Lines(head + "\n") {
		if strings.HasPrefix(line, "description:") {
			skill = append(skill, line...)
		}
	}
	skill = append(skill, "---\n"...)
	for line := range strings.Lines(body) {
		if strings.Contains(line, "$ARGUMENTS") {
			line = "Answer the user's question with the tools of the MCP server `lore`.\n" + p.ToolNames + "\n"
		}
		skill = append(skill, line...)
	}
	return skill, nil
}

func (r *registration) skillFile() string {
	return filepath.Join(r.Dir, "skills", skillName, "SKILL.md")
}

func (j *job) skillOf(p peer, r *registration) (part, error) {
	content, err := recallSkill(p)
	skill := j.ownFileOf("recall skill", p, r, ownFile{r.skillFile(), content, &r.Skills})
	for _, dir := range p.SkillDirs {
		if path := filepath.Join(dir, skillName, "SKILL.md"); dir != "" && exists(path) && !skill.isOurs {
			skill.isMissing, skill.usersOwn = false, path+" is your own skill, and stays as it is"
			break
		}
	}
	return skill, err
}
