package embed

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"lore/internal/system/textfile"
)

// The files of a model, as Transformers and Sentence Transformers save them.
const (
	configFile     = "config.json"
	weightsFile    = "model.safetensors"
	vocabularyFile = "vocab.txt"
	tokenizerFile  = "tokenizer.json" // read only if there is no vocabularyFile
	optionsFile    = "tokenizer_config.json"
	lengthFile     = "sentence_bert_config.json"
	poolingFile    = "1_Pooling/config.json"
	modulesFile    = "modules.json"
	promptsFile    = "config_sentence_transformers.json"
)

func modelFiles() []string {
	return []string{configFile, weightsFile, vocabularyFile, tokenizerFile, optionsFile, lengthFile, poolingFile, modulesFile, promptsFile}
}

type pooling string

const (
	poolMean  pooling = "mean"
	poolFirst pooling = "cls"
	poolMax   pooling = "max"
)

// settings are what a model's small files say.
type settings struct {
	shape                      shape
	origin                     string // the name that it was saved under
	pooling                    pooling
	maxTokens                  int
	queryPrefix, passagePrefix string
	vocabularyHash             uint64
}

// A shape is the layout of a network.
type shape struct {
	family                                                    family
	width, inner, heads, layers, words, positions, tokenTypes int
	epsilon                                                   float32
}

func missing(err error, name string) error {
	if errors.Is(err, os.ErrNotExist) {
		return fmt.Errorf("it has no %s", name)
	}
	return err
}

// readBytes gives nothing for a missing file.
func readBytes(dir, name string) ([]byte, error) {
	const mostMiB = 32
	data, err := textfile.ReadBytes(filepath.Join(dir, name), mostMiB)
	if errors.Is(err, os.ErrNotExist) {
		return nil, nil
	}
	return data, err
}

// readText gives nothing for a missing file.
func readText(dir, name string) (string, error) {
	data, err := readBytes(dir, name)
	if err != nil {
		return "", err
	}
	return textfile.Decode(data)
}

// readJSON leaves into as it is if the file is missing.
func readJSON[T any](dir, name string, into *T) error {
	text, err := readText(dir, name)
	if err == nil {
		err = textfile.DecodeJSON(text, into)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	return nil
}

func readSettings(dir string) (s settings, err error) {
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		return s, errors.New("there is no such folder")
	}
	if _, err := os.Stat(filepath.Join(dir, configFile)); err != nil {
		return s, missing(err, configFile)
	}
	var length struct {
		Most int `json:"max_seq_length"`
	}
	var prompts struct {
		Prompts struct{ Query, Passage, Document string }
	}
	if err := s.readShape(dir); err != nil {
		return s, err
	}
	if err := s.readPooling(dir); err != nil {
		return s, err
	}
	if err := readJSON(dir, lengthFile, &length); err != nil {
		return s, err
	}
	if err := readJSON(dir, promptsFile, &prompts); err != nil {
		return s, err
	}
	s.queryPrefix, s.passagePrefix = prompts.Prompts.Query, cmp.Or(prompts.Prompts.Document, prompts.Prompts.Passage)
	const fewest = 32
	s.maxTokens = s.shape.positions - s.shape.family.firstPosition
	if length.Most > 0 {
		s.maxTokens = min(s.maxTokens, length.Most)
	}
	if s.maxTokens < fewest {
		return s, fmt.Errorf("it reads only %d tokens at a time, and lore needs %d", s.maxTokens, fewest)
	}
	return s, nil
}

func (s *settings) readShape(dir string) error {
	var c struct {
		Origin       string  `json:"_name_or_path"`
		Type         string  `json:"model_type"`
		Activation   string  `json:"hidden_act"`
		PositionType string  `json:"position_embedding_type"`
		Width        int     `json:"hidden_size"`
		Inner        int     `json:"intermediate_size"`
		Heads        int     `json:"num_attention_heads"`
		Layers       int     `json:"num_hidden_layers"`
		Words        int     `json:"vocab_size"`
		Positions    int     `json:"max_position_embeddings"`
		TokenTypes   int     `json:"type_vocab_size"`
		Epsilon      float32 `json:"layer_norm_eps"`

		DistilActivation string `json:"activation"`
		DistilWidth      int    `json:"dim"`
		DistilInner      int    `json:"hidden_dim"`
		DistilHeads      int    `json:"n_heads"`
		DistilLayers     int    `json:"n_layers"`
	}
	if err := readJSON(dir, configFile, &c); err != nil {
		return err
	}
	family, isKnown := familyNamed(cmp.Or(c.Type, "bert"))
	h := shape{family, cmp.Or(c.Width, c.DistilWidth), cmp.Or(c.Inner, c.DistilInner), cmp.Or(c.Heads, c.DistilHeads),
		cmp.Or(c.Layers, c.DistilLayers), c.Words, c.Positions, cmp.Or(c.TokenTypes, 2), cmp.Or(c.Epsilon, 1e-12)}
	s.shape, s.origin = h, c.Origin
	switch activation := cmp.Or(c.Activation, c.DistilActivation, "gelu"); {
	case !isKnown:
		return fmt.Errorf("its model_type is %q, and lore runs bert, distilbert, mpnet and xlm-roberta", c.Type)
	case !strings.HasPrefix(activation, "gelu"):
		return fmt.Errorf("its activation is %q, and lore runs only gelu", activation)
	case cmp.Or(c.PositionType, "absolute") != "absolute":
		return fmt.Errorf("its position_embedding_type is %q, and lore runs only absolute", c.PositionType)
	case min(h.width, h.inner, h.heads, h.layers, h.words, h.positions) < 1 || h.width%h.heads != 0:
		return errors.New(configFile + " lacks the network's sizes, or they do not fit together")
	}
	return nil
}

func (s *settings) readPooling(dir string) error {
	var modules []struct{ Type string }
	var p struct {
		Mode  pooling `json:"pooling_mode"`
		First bool    `json:"pooling_mode_cls_token"`
		Max   bool    `json:"pooling_mode_max_tokens"`
		Last  bool    `json:"pooling_mode_lasttoken"`
	}
	if err := readJSON(dir, modulesFile, &modules); err != nil {
		return err
	}
	if err := readJSON(dir, poolingFile, &p); err != nil {
		return err
	}
	for _, module := range modules {
		if kind := module.Type[strings.LastIndexByte(module.Type, '.')+1:]; !slices.Contains([]string{"Transformer", "Pooling", "Normalize"}, kind) {
			return fmt.Errorf("%s lists a %s layer, which lore does not run", modulesFile, kind)
		}
	}
	s.pooling = p.Mode
	switch {
	case p.First:
		s.pooling = poolFirst
	case p.Max:
		s.pooling = poolMax
	case p.Last, !slices.Contains([]pooling{"", poolMean, poolFirst, poolMax}, p.Mode):
		return errors.New("it pools in a way that lore does not; mean, cls and max work")
	}
	return nil
}

// assumePrefixes fills in what the E5 and BGE models say only in their descriptions. They are
// known by name; e5-small-v2, which was saved without one, also by a weight.
func (s *settings) assumePrefixes(dir string, n *network) {
	const e5SmallMark = 0x3f1780003e2b8000
	if filepath.Base(filepath.Dir(dir)) == "snapshots" { // in the Hub's own cache
		dir = filepath.Dir(filepath.Dir(dir))
	}
	name, usual := strings.ToLower(filepath.Base(dir)+" "+s.origin), poolMean
	isNamed := func(pattern string) bool { return regexp.MustCompile(`(^|[^a-z0-9])` + pattern).MatchString(name) }
	switch hasOwn := s.queryPrefix != ""; {
	case isNamed(`bge-(small|base|large)-en`):
		s.queryPrefix, usual = cmp.Or(s.queryPrefix, "Represent this sentence for searching relevant passages: "), poolFirst
	case !hasOwn && (isNamed(`e5-(small|base|large)`) || n.mark() == e5SmallMark):
		s.queryPrefix, s.passagePrefix = "query: ", "passage: "
	}
	s.pooling = cmp.Or(s.pooling, usual)
}
