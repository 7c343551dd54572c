package ingest

import (
	"cmp"
	"context"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"lore/internal/index/fulltext"
	"lore/internal/index/vector"
	"lore/internal/store"

	"golang.org/x/sync/semaphore"
)

const (
	// maxReaders is more than one writer can keep up with.
	maxReaders = 4

	// queueBytes is how far the readers may get ahead, so that they go on working
	// while the writer commits.
	queueBytes = 3 << 20
)

type runMode struct {
	full    bool // every folder was listed
	adopts  bool // the archive is looked at too
	rebuild bool
}

// A delivery is a piece of a job's outcome. The last one has done set.
type delivery struct {
	job   *job
	batch *preparedBatch // nil if the source failed or is ignored
	err   error
	done  bool

	// The patterns that kept it from being read, and the folder that it began in.
	ignoredBy  []string
	ignoredDir string
}

// A queue carries deliveries to the writer, and bounds the memory that they hold.
type queue struct {
	deliveries chan delivery
	room       *semaphore.Weighted
}

func (d *delivery) weight() int64 {
	if d.batch == nil {
		return 0
	}
	return min(d.batch.heldBytes, queueBytes)
}

func (q queue) send(d delivery) {
	// The writer drains the queue even when it has failed, so this wait always ends.
	_ = q.room.Acquire(context.Background(), d.weight())
	q.deliveries <- d
	// The SQLite driver yields its core every few milliseconds. Unless those who take
	// it yield as well, the writer waits out a whole time slice each time.
	runtime.Gosched()
}

// run reads what a survey found changed. When ctx ends it commits what it has, and returns
// the context's error. The caller holds the index lock.
func (ix *Indexer) run(ctx context.Context, found surveyResult, mode runMode) (Report, error) {
	w, err := ix.newWriter()
	if err != nil {
		return Report{}, err
	}
	defer w.close()
	if err := w.beginUpgrade(mode.rebuild); err != nil {
		return w.report, err
	}
	if err := w.applySettings(ix.settingsHash(), mode.rebuild); err != nil {
		return w.report, err
	}
	if mode.full {
		if err := w.disk.ReadAll(w.tx); err != nil {
			return w.report, err
		}
	}
	lists, err := w.takeWatchLists()
	if err != nil {
		return w.report, err
	}
	finished, err := ix.readSources(ctx, w, found.changed, mode)
	if err != nil {
		return w.report, err
	}
	if err := w.saveWatchLists(lists, found); err != nil {
		return w.report, err
	}
	if finished && mode.full {
		if finished, err = w.remakeOutdated(ctx); err != nil {
			return w.report, err
		}
	}
	if finished && mode.full {
		if err := w.tx.SetFact(ScannedAt, time.Now().UnixMilli()); err != nil {
			return w.report, err
		}
	}
	if err := w.finish(); err != nil {
		return w.report, err
	}
	if w.hasRenumbered {
		err := fulltext.Edit(ix.Store, func(tx *store.Tx, text *fulltext.Writer) error { return vector.Relink(tx, text.Reader) })
		if err != nil {
			return w.report, err
		}
	}
	if finished {
		return w.report, nil
	}
	return w.report, ctx.Err()
}

// readSources reads from the folders and the archive, and reports whether it got to the end.
func (ix *Indexer) readSources(ctx context.Context, w *writer, folders []*folder, mode runMode) (finished bool, err error) {
	if mode.full {
		if w.toReread, err = w.sourcesToReread(); err != nil {
			return false, err
		}
	}
	jobs, err := w.plan(folders, mode)
	if err != nil {
		return false, err
	}
	if mode.full && ix.Config.KeepDeleted {
		if jobs, err = ix.planRereads(w, jobs, mode.rebuild); err != nil {
			return false, err
		}
	}
	if len(w.toReread) > 0 {
		slices.SortStableFunc(jobs, func(a, b *job) int { return cmp.Compare(b.lastActive(), a.lastActive()) })
	}
	if finished, err = ix.work(ctx, w, jobs); err != nil {
		return false, err
	}
	if finished && mode.adopts && ix.Config.KeepDeleted {
		if finished, err = ix.adoptArchive(ctx, w); err != nil {
			return false, err
		}
	}
	return finished, w.compareGenerations()
}

// work feeds the writer from the readers, and reports whether every job was done.
func (ix *Indexer) work(ctx context.Context, w *writer, jobs []*job) (finished bool, err error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	total := w.report.Bytes
	w.isRun, w.jobsLeft = true, 0
	for _, first := range jobs {
		for j := first; j != nil; j = j.next {
			total += j.bytesToRead()
			w.jobsLeft++
		}
	}
	q := ix.readAll(ctx, jobs, w.ignored, w.forgotten)
	for d := range q.deliveries {
		q.room.Release(d.weight())
		if err != nil {
			continue // let the readers end
		}
		if err = w.applyDelivery(d); err != nil {
			cancel()
		}
		if d.done {
			d.job.row, d.job.outputs = nil, nil // or a large history's rows would all stay in memory
		}
		if ix.Progress != nil {
			ix.Progress(min(w.report.Bytes, total), total)
		}
	}
	return w.jobsLeft == 0, err
}

func (ix *Indexer) readAll(ctx context.Context, jobs []*job, ignored ignoredDirs, forgotten forgotten) queue {
	q := queue{make(chan delivery, 1024), semaphore.NewWeighted(queueBytes)}
	var next atomic.Int64
	var readers sync.WaitGroup
	// The writer sets the pace, so one core is left to it.
	for range min(max(1, runtime.GOMAXPROCS(0)-1), maxReaders, len(jobs)) {
		readers.Go(func() {
			ignored := ignored.forGoroutine()
			for i := next.Add(1) - 1; i < int64(len(jobs)) && ctx.Err() == nil; i = next.Add(1) - 1 {
				for j := jobs[i]; j != nil; j = j.next {
					ix.read(ctx, j, q, ignored, forgotten)
				}
			}
		})
	}
	go func() {
		readers.Wait()
		close(q.deliveries)
	}()
	return q
}

// read holds each batch back until it knows whether that is the last.
func (ix *Indexer) read(ctx context.Context, j *job, q queue, ignored ignoredDirs, forgotten forgotten) {
	last := delivery{job: j}
	position := j.from.Offset
	agent, source := j.folder.agent, j.source
	if j.archived != nil {
		unpacked, err := ix.unpack(j)
		if err != nil {
			q.send(delivery{job: j, err: err, done: true})
			return
		}
		defer unpacked.Remove()
		source.Path = unpacked.Path
		ctx = context.WithoutCancel(ctx) // nothing on disk would make the next run finish it
	}
	for batch, err := range agent.Read(source, j.from) {
		if last.batch != nil {
			q.send(last)
			if ctx.Err() != nil {
				return
			}
		}
		last = delivery{job: j, err: err}
		if err != nil || forgotten.has(agent.Name(), batch.Session) {
			break
		}
		ignored.learn(batch.Repositories)
		if patterns := ignored.patternsForSource(j.source.Path, batch.Dir); len(patterns) > 0 {
			last.ignoredBy, last.ignoredDir = patterns, batch.Dir
			break
		}
		if j.archived != nil && batch.Subagent {
			batch.Session = j.archived.Session // its reader may have needed its parents' files to tell
		}
		if batch.Restart {
			position = 0
		}
		last.batch = prepare(agent.Name(), batch)
		last.batch.findClues(agent)
		last.batch.bytes, position = batch.Next.Offset-position, batch.Next.Offset
	}
	last.done = true
	q.send(last)
}
