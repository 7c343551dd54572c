package setup

import (
	"cmp"
	"context"
	"errors"
	"os"
	"slices"

	"lore/internal/system/config"
	"lore/internal/system/safefile"
)

// Uninstall undoes what [Install] recorded. The outcome holds what was done before any error.
func Uninstall(ctx context.Context, cfg *config.Config) (Outcome, error) {
	j, err := newJob(cfg)
	if err != nil {
		return j.Outcome, err
	}
	// The record goes last, so that a failed run can be repeated.
	if err = j.removeDaemon(ctx); err == nil {
		err = j.removePlugin(ctx)
	}
	if err == nil {
		err = j.restoreSettings()
	}
	if err == nil {
		err = j.unregisterPeers()
	}
	if err == nil {
		err = j.removeFiles()
	}
	return j.Outcome, err
}

func (j *job) removePlugin(ctx context.Context) error {
	known, err := j.client.marketplace()
	if err != nil {
		return err
	}
	installed, err := j.client.hasPlugin()
	if err != nil {
		return err
	}
	isOwn := sameFile(known, j.inState(marketplaceDir))
	// The user may since have replaced setup's marketplace with one of their own.
	isReplaced := j.record.Marketplace && known != "" && !isOwn
	uninstall := installed && (isOwn || j.record.Plugin && !isReplaced)
	if !uninstall && installed {
		j.record.Edits = slices.DeleteFunc(j.record.Edits, func(e edit) bool { return e.At.Key == pluginID && e.Before == "" })
		j.warn("lore setup did not install the plugin %s, so it stays; claude plugin uninstall %[1]s removes it", pluginID)
	}
	if (uninstall || isOwn) && j.client.program == "" {
		return errors.New("claude is not on the PATH, so nothing was changed; lore needs it to remove the plugin")
	}
	if uninstall {
		if err := j.runClient(ctx, "uninstall", pluginID); err != nil {
			return err
		}
		j.did("Uninstalled the plugin %s.", pluginID)
	}
	if isOwn {
		if err := j.runClient(ctx, "marketplace", "remove", marketplaceName); err != nil {
			return err
		}
		j.did("Removed the marketplace %s from Claude Code.", marketplaceName)
	}
	return nil
}

func (j *job) restoreSettings() error {
	s, err := j.settings()
	if err != nil || !s.exists {
		return err
	}
	was := s.top.String()
	for _, e := range j.record.Edits {
		wentWithPlugin := e.At.Key == pluginID && s.get(e.At) == "" && e.Before != ""
		isAsSet := s.get(e.At) == e.After || e.At.Key == statusLineKey && isSameCommand(s.get(e.At), e.After)
		if !isAsSet && !wentWithPlugin { // a later choice of the user's stands
			continue
		}
		s.set(e.At, e.Before)
		j.did("Put %s back to %s in %s.", e.At.Key, cmp.Or(e.Before, "its default"), s.path)
		if e.At.Key == retentionKey {
			j.warn("Claude Code will again delete old transcripts when it starts; to keep them, raise %s before then", retentionKey)
		}
	}
	for _, key := range j.record.NewSections {
		if len(s.section(key)) == 0 {
			s.set(place{Key: key}, "")
		}
	}
	switch {
	case j.record.NewFile && len(s.top) == 0 && !safefile.IsLink(s.path):
		return os.Remove(s.path)
	case s.top.String() != was:
		return s.save()
	}
	return nil
}

func (j *job) removeFiles() error {
	names := []string{binaryFile, recordFile}
	if j.record.Marketplace {
		names = slices.Insert(names, 0, marketplaceDir)
	}
	for _, path := range existing(j.cfg.StateDir, names) {
		if err := os.RemoveAll(path); err != nil {
			return err
		}
		j.did("Removed %s.", path)
	}
	return nil
}
