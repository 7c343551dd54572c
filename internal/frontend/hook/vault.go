package hook

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"lore/internal/service/tally"
	"lore/internal/system/config"
	"lore/internal/system/logfile"
	"lore/internal/system/worker"
	"lore/internal/text/shell"
	"lore/internal/transcript/hooking"
	"lore/internal/written/vault"
)

// vault returns nil for people who have none.
func (c *call) vault() *vault.Vault {
	if !vault.Exists(c.config.Vault, c.config.VaultIsNamed) {
		return nil
	}
	now := time.Now()
	return &vault.Vault{
		Root: c.config.Vault, Now: now, Today: now.Format(time.DateOnly), StateDir: c.config.StateDir,
		Warn: func(message string) { logfile.Add(c.config.StateDir, "warning", c.Name, message) },
	}
}

func (c *call) session() vault.Session { return vault.SessionHere(c.Session, "", c.Dir, c.getenv) }

// followUp takes the outcome of a change to the vault. If that was queued, it starts the
// process that makes it once the vault is free.
func followUp(err error) error {
	if errors.Is(err, vault.ErrQueued) {
		_, err = worker.Detach(vault.QueueCommand)
	}
	return err
}

// vaultNotice returns, once ever, a line for the user on which vault is in use, or how to get one.
func (c *call) vaultNotice(hasVault bool) string {
	root, isNamed := c.config.Vault, c.config.VaultIsNamed
	switch {
	case !c.ShowsNotices:
		return ""
	case hasVault && !isNamed && c.isFirstTime(forEver, root):
		return "lore: LORE_VAULT is not set, so the vault is " + root
	case c.Start == hooking.AfterCompaction: // the middle of a session is no time for it
		return ""
	case hasVault || !c.config.IsOn(config.VaultHooks) || !c.isFirstTime(forEver, "no vault at "+root):
		return ""
	case isNamed:
		return fmt.Sprintf("lore: LORE_VAULT names %s, which is no folder; lore init %s starts a vault there", root, shell.Quote(root))
	}
	return "lore: you have no vault for decisions and lessons; lore init ~/lore starts one, or set LORE_VAULT to yours"
}

// subagentStart tells the librarian where the vault is, since it can run no command to find out.
func (c *call) subagentStart() {
	isLibrarian := strings.HasSuffix(c.AgentType, "lore-librarian")
	if isLibrarian && c.config.IsOn(config.Recall) && c.vault() != nil {
		c.tell(tally.OfLibrarian, "The lore vault is the folder "+c.config.Vault)
	}
}
