package atlas

import (
	"cmp"
	"path"
	"strings"

	"lore/internal/store"
	"lore/internal/system/project"
	"lore/internal/system/samepath"
)

// A hub knows a project by a key: its identity, or else its folder with "~" for the home. Another
// machine's paths mean nothing here, so what is pulled lies in a made-up clone that has that identity.

const (
	hubFolder    = "/lore-hub/"
	folderPrefix = "folder:"

	// NotOnHub is an SQL condition on a path: it is not in a made-up clone.
	NotOnHub = "path NOT GLOB '" + hubFolder + "*'"
)

// HubKey returns the key of a project, given its identity if it has one.
func HubKey(identity, folder, userHome string) string {
	if identity != "" {
		return identity
	}
	for _, home := range []string{project.Clean(userHome), samepath.UserHomeOf(folder)} {
		if rest, isInHome := strings.CutPrefix(folder+"/", home+"/"); isInHome && len(home) > 1 {
			return folderPrefix + strings.TrimSuffix("~/"+rest, "/")
		}
	}
	return folderPrefix + folder
}

// HubName returns what a hub calls a project. That of a home folder would be a user's name.
func HubName(key, folder string) string {
	if path, isFolder := strings.CutPrefix(key, folderPrefix); isFolder {
		folder = path
	}
	return cmp.Or(project.Name(folder), "project")
}

// HubClone returns the made-up clone of a project on a hub. All lie at one depth, so that none is in another.
func HubClone(key, name string) (c Clone) {
	place, isFolder := strings.CutPrefix(key, folderPrefix)
	if root, isRoot := strings.CutPrefix(key, rootPrefix); isRoot {
		const enough = 12
		c.RootCommit, place = root, root[:min(len(root), enough)]+"/"+name
	} else if !isFolder {
		c.Remote = key
	}
	above, last := path.Split(path.Clean("/" + strings.ReplaceAll(place, `\`, "/")))
	c.Path = hubFolder + cmp.Or(strings.ReplaceAll(strings.Trim(above, "/"), "/", ":"), ":") + "/" + cmp.Or(last, name)
	return c
}

// IsOnHub reports whether a path is in a made-up clone.
func IsOnHub(path string) bool { return strings.HasPrefix(path, hubFolder) }

// hubFolderOf returns where a folder that is in no known repository lies once it is pulled.
func hubFolderOf(folder, userHome string) string {
	if IsOnHub(folder) {
		return folder
	}
	key := HubKey("", folder, userHome)
	return HubClone(key, HubName(key, folder)).Path
}

// joinHubFolders joins each folder without an identity to the same folder of other machines.
func (d *drawing) joinHubFolders(clones []*folder) {
	for _, c := range clones {
		if c.identity != "" || c.isSplit {
			continue
		}
		if twin := d.find(hubFolderOf(c.path, d.UserHome)); twin != nil && !twin.isSplit {
			d.projects.join(c, twin)
		}
	}
}

// folderNamed is [drawing.find] that also knows a folder by the path that other machines have for it.
func (d *drawing) folderNamed(path string, clones []*folder) *folder {
	for _, c := range clones {
		if IsOnHub(path) && !IsOnHub(c.path) && c.identity == "" && hubFolderOf(c.path, d.UserHome) == path {
			return c
		}
	}
	return d.find(path)
}

// ForHub returns a merge as another machine can follow it, with none of this one's paths.
func (c Choice) ForHub(userHome string) Choice {
	for _, side := range []*Side{&c.Side, &c.Into} {
		if side.Identity == "" {
			side.Folder = hubFolderOf(side.Folder, userHome)
		} else {
			side.Folder = ""
		}
	}
	return c
}

// AddMergesFromHub stores those of another machine's merges that are not this one's own, come back.
func AddMergesFromHub(tx *store.Tx, merges []Choice, userHome string) error {
	stored, err := StoredChoices(tx)
	if err != nil {
		return err
	}
	var news []Choice
	for _, merge := range merges {
		isNews := merge.Action == Merge && merge.check() == nil
		for _, known := range stored {
			if isNews && known.Action == Merge && known.ForHub(userHome).key() == merge.key() {
				merge.Side, merge.Into = known.Side, known.Into
				isNews = merge.At.After(known.At)
			}
		}
		if isNews {
			news = append(news, merge)
		}
	}
	return StoreChoices(tx, news)
}

// IsFolderKey reports whether a key is that of a project with no identity.
func IsFolderKey(key string) bool { return strings.HasPrefix(key, folderPrefix) }
