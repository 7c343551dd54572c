package cursor

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/cespare/xxhash/v2"

	"lore/internal/store"
	"lore/internal/transcript/editor"
	"lore/internal/transcript/extract"
	"lore/internal/transcript/loose"
)

// The editor keeps everything as keys and values in one database. This file picks out the rows of a
// chat, by their keys, and bubble.go gives them meaning. The login is in another table, which cannot be read.

const (
	editorFolder, editorFile = "globalStorage", "state.vscdb"

	chatKey    = "composerData:"          // then the chat's id
	bubbleKey  = "bubbleId:"              // then that, a colon and the message's
	contextKey = "messageRequestContext:" // the same
	contentKey = "composer.content."      // then the hash of a file's content

	// hasPrefix is SQL that the index of keys can answer.
	hasPrefix = "key >= ?1 AND key < ?1 || char(0x10FFFF)"
)

func editorTables() extract.Tables { return extract.Tables{"cursorDiskKV"} }

// chatStamps is asked whenever the editor has saved anything, so it reads no value. It measures
// the messages only of the chats that have the newest rows.
func chatStamps(tx *store.Tx) (map[string]uint64, error) {
	stamps := map[string]uint64{}
	if table, err := extract.TableNamed(tx, "cursorDiskKV"); len(table) == 0 {
		return stamps, err
	}
	err := tx.Each("SELECT key, rowid || ' ' || octet_length(value) FROM cursorDiskKV WHERE "+hasPrefix, func(row store.Row) error {
		stamps[strings.TrimPrefix(string(row.Bytes(0)), chatKey)] = xxhash.Sum64(row.Bytes(1))
		return nil
	}, chatKey)
	if err != nil {
		return nil, err
	}
	newest, err := store.Column[string](tx, "SELECT key FROM cursorDiskKV ORDER BY rowid DESC LIMIT 256")
	if err != nil {
		return nil, err
	}
	isMeasured := map[string]bool{}
	for _, key := range newest {
		chat, _, _ := strings.Cut(strings.TrimPrefix(key, bubbleKey), ":")
		if _, isChat := stamps[chat]; !isChat || isMeasured[chat] {
			continue
		}
		sizes, err := store.Value[string](tx, "SELECT total(rowid) || ' ' || total(octet_length(value)) FROM cursorDiskKV WHERE "+hasPrefix, bubbleKey+chat+":")
		if err != nil {
			return nil, err
		}
		stamps[chat] += xxhash.Sum64String(sizes)
		isMeasured[chat] = true
	}
	return stamps, nil
}

// An editorRow is a record of an extract: first the chat, and then each of its messages.
type editorRow struct {
	Chat   extract.JSON `json:"chat,omitempty"`
	Folder string       `json:"folder,omitempty"`

	Bubble extract.JSON `json:"bubble,omitempty"`
	Before *string      `json:"file_before,omitempty"`
	After  *string      `json:"file_after,omitempty"`
}

func valueOf(tx *store.Tx, key string) ([]byte, error) {
	return store.Value[[]byte](tx, "SELECT "+extract.Bounded("value")+" FROM cursorDiskKV WHERE key = ?", key)
}

// chatKeys matches the keys with which Cursor encrypts parts of a chat.
var chatKeys = loose.Pattern(`EncryptionKey":\s*"[^"\\]*"`)

func (a *Agent) editorRows() extract.Source[editorRow] {
	return extract.InDatabase(editorTables(), func(tx *store.Tx, id string, visit func(*editorRow) error) error {
		if exists, err := store.Value[bool](tx, "SELECT 1 FROM cursorDiskKV WHERE key = ?", chatKey+id); !exists {
			return cmp.Or(err, fs.ErrNotExist)
		}
		data, err := valueOf(tx, chatKey+id)
		if err != nil || len(data) == 0 { // the editor leaves empty rows
			return err
		}
		chat := loose.Decode[composer](data)
		folder, err := a.folderOf(tx, id, &chat)
		if err != nil {
			return err
		}
		if err := visit(&editorRow{Chat: chatKeys().ReplaceAll(data, []byte(`EncryptionKey":""`)), Folder: folder}); err != nil {
			return err
		}
		for _, header := range chat.Headers {
			if err := selectBubble(tx, bubbleKey+id+":"+header.BubbleID, visit); err != nil {
				return err
			}
		}
		return nil
	})
}

func selectBubble(tx *store.Tx, key string, visit func(*editorRow) error) error {
	data, err := valueOf(tx, key)
	if err != nil || len(data) == 0 {
		return err
	}
	row := editorRow{Bubble: data}
	if strings.Contains(string(data), "afterContentId") {
		result := loose.Decode[bubble](data).Tool.result()
		if row.Before, err = contentOf(tx, result.BeforeContentID); err != nil {
			return err
		}
		if row.After, err = contentOf(tx, result.AfterContentID); err != nil {
			return err
		}
	}
	return visit(&row)
}

// contentOf returns a file as it was, or nil. Since 2026, an edit only names the rows that have it.
func contentOf(tx *store.Tx, key string) (*string, error) {
	if !strings.HasPrefix(key, contentKey) {
		return nil, nil
	}
	content, err := valueOf(tx, key)
	if len(content) == 0 {
		return nil, err
	}
	return new(strings.ToValidUTF8(string(content), "\uFFFD")), nil
}

var layoutRoot = loose.Pattern(`directoryTreeRoot\\":\{\\"absPath\\":(\\".*?\\")`)

// folderOf returns where a chat took place. Only recent releases say so in the chat itself.
func (a *Agent) folderOf(tx *store.Tx, id string, chat *composer) (string, error) {
	if folder := chat.Workspace.URI.FsPath; folder != "" || chat.isEmpty() {
		return folder, nil
	}
	context, err := store.Value[[]byte](tx, "SELECT "+extract.Bounded("value")+" FROM cursorDiskKV WHERE "+hasPrefix+" LIMIT 1", contextKey+id+":")
	if root := layoutRoot().FindSubmatch(context); root != nil { // JSON within a JSON string
		quoted := loose.Decode[string]([]byte(`"` + string(root[1]) + `"`))
		return editor.WithoutSlashBeforeDrive(loose.Decode[string]([]byte(quoted))), nil
	}
	return a.foldersOfChats()[id], err
}

// readWorkspaces returns the folder of each chat that a workspace lists. It reads that one row of
// each workspace's own database.
func readWorkspaces(userDir string) map[string]string {
	folders := map[string]string{}
	storage := filepath.Join(userDir, "workspaceStorage")
	workspaces, _ := os.ReadDir(storage) // without them, a chat has no project
	for _, workspace := range workspaces {
		dir := filepath.Join(storage, workspace.Name())
		folder := editor.FolderOf(dir)
		if folder == "" {
			continue
		}
		_ = store.ReadInPlace(filepath.Join(dir, editorFile), []string{"ItemTable"}, func(tx *store.Tx) error { // nor with one that is damaged
			list, err := store.Value[[]byte](tx, "SELECT "+extract.Bounded("value")+" FROM ItemTable WHERE key = 'composer.composerData'")
			for _, chat := range loose.Decode[struct{ AllComposers []struct{ ComposerID string } }](list).AllComposers {
				folders[chat.ComposerID] = folder
			}
			return err
		})
	}
	return folders
}

// editorHas reports whether the editor's database has a chat, with something in it.
func (a *Agent) editorHas(id string) (has bool) {
	if a.userDir == "" {
		return false
	}
	err := store.ReadInPlace(filepath.Join(a.editorDir(), editorFile), editorTables(), func(tx *store.Tx) (err error) {
		has, err = store.Value[bool](tx, "SELECT 1 FROM cursorDiskKV WHERE "+hasPrefix+" LIMIT 1", bubbleKey+id+":")
		return err
	})
	return has && err == nil
}
