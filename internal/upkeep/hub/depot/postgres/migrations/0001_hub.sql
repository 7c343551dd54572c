-- A hub. internal/upkeep/hub/depot describes shelves, streams and parcels.
--
-- A member is a role. The tables are granted to everyone, but only a role that may use the schema can name
-- them, and the policies say which rows are its own. All of it goes by session_user, since within the
-- functions current_user is the schema's owner.

CREATE TABLE lore.member (
    role   text PRIMARY KEY,
    person text -- the name that it first joined under, which is then its alone
);
CREATE UNIQUE INDEX ON lore.member (lower(person));

CREATE TABLE lore.permit (
    role    text NOT NULL REFERENCES lore.member ON DELETE CASCADE,
    project text NOT NULL CHECK (project <> ''), -- '*' for all
    PRIMARY KEY (role, project)
);

CREATE TABLE lore.machine (
    id   text PRIMARY KEY,
    role text NOT NULL DEFAULT session_user REFERENCES lore.member,
    name text NOT NULL
);

CREATE TABLE lore.shelf (
    id       integer GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    machine  text NOT NULL REFERENCES lore.machine ON DELETE CASCADE,
    project  text NOT NULL,
    name     text NOT NULL,
    mark     bigint NOT NULL DEFAULT 0,
    passages integer NOT NULL DEFAULT 0,
    UNIQUE (machine, project)
);

CREATE TABLE lore.parcel (
    shelf  integer NOT NULL REFERENCES lore.shelf ON DELETE CASCADE,
    stream bigint NOT NULL,
    number bigint NOT NULL,
    after  bigint NOT NULL,
    data   bytea NOT NULL CHECK (octet_length(data) <= 32 * 1024 * 1024),
    PRIMARY KEY (shelf, stream, number)
);
ALTER TABLE lore.parcel ALTER data SET STORAGE EXTERNAL; -- it is compressed already

-- The long values go out of line, so that the rows which a common word matches lie on few pages.
CREATE TABLE lore.passage (
    id     bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    stream bigint NOT NULL,
    number bigint NOT NULL,
    at     bigint NOT NULL,
    shelf  integer NOT NULL,
    first  integer NOT NULL,
    count  integer NOT NULL,
    length integer NOT NULL CHECK (length >= 0),
    agent  text NOT NULL,
    words  tsvector NOT NULL,
    FOREIGN KEY (shelf, stream, number) REFERENCES lore.parcel ON DELETE CASCADE,
    UNIQUE (shelf, stream, number, id)
) WITH (toast_tuple_target = 128);
ALTER TABLE lore.passage ALTER words SET STORAGE EXTERNAL, ALTER words SET STATISTICS 500; -- so it lists 5,000 common words
CREATE INDEX ON lore.passage USING gin (words) WITH (gin_pending_list_limit = 1024);

-- A passage's gist waits here until its author has embedded it.
CREATE TABLE lore.meaning (
    passage bigint PRIMARY KEY,
    stream  bigint NOT NULL,
    number  bigint NOT NULL,
    model   bigint,
    shelf   integer NOT NULL,
    gist    text,
    vector  halfvec(384),
    FOREIGN KEY (shelf, stream, number, passage) REFERENCES lore.passage (shelf, stream, number, id) ON DELETE CASCADE
);
CREATE INDEX ON lore.meaning (shelf) WHERE vector IS NULL;
CREATE INDEX ON lore.meaning USING hnsw (vector halfvec_ip_ops);

------------------------------------------------------------ who may do what

CREATE FUNCTION lore.own_shelves() RETURNS SETOF integer
LANGUAGE sql STABLE SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
    SELECT shelf.id FROM lore.shelf JOIN lore.machine ON machine.id = shelf.machine WHERE machine.role = session_user
$$;

-- A shelf with no project has a person's own choices, and no permit covers it.
CREATE FUNCTION lore.readable_shelves() RETURNS SETOF integer
LANGUAGE sql STABLE SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
    SELECT shelf.id FROM lore.shelf JOIN lore.machine ON machine.id = shelf.machine
    WHERE machine.role = session_user OR shelf.project <> '' AND EXISTS (
        SELECT FROM lore.permit WHERE permit.role = session_user AND permit.project IN ('*', shelf.project))
$$;

CREATE FUNCTION lore.readable_machines() RETURNS SETOF text
LANGUAGE sql STABLE SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
    SELECT machine FROM lore.shelf WHERE id IN (SELECT lore.readable_shelves())
$$;

ALTER TABLE lore.member ENABLE ROW LEVEL SECURITY;
ALTER TABLE lore.permit ENABLE ROW LEVEL SECURITY;
ALTER TABLE lore.machine ENABLE ROW LEVEL SECURITY;
ALTER TABLE lore.shelf ENABLE ROW LEVEL SECURITY;
ALTER TABLE lore.parcel ENABLE ROW LEVEL SECURITY;
ALTER TABLE lore.passage ENABLE ROW LEVEL SECURITY;
ALTER TABLE lore.meaning ENABLE ROW LEVEL SECURITY;

CREATE POLICY reads ON lore.member FOR SELECT USING (role = session_user OR role IN (SELECT role FROM lore.machine));
CREATE POLICY names ON lore.member FOR UPDATE USING (role = session_user AND person IS NULL) WITH CHECK (role = session_user);
CREATE POLICY reads ON lore.permit FOR SELECT USING (role = session_user);
CREATE POLICY reads ON lore.machine FOR SELECT USING (id IN (SELECT lore.readable_machines()));
CREATE POLICY writes ON lore.machine USING (role = session_user);
CREATE POLICY reads ON lore.shelf FOR SELECT USING (id IN (SELECT lore.readable_shelves()));
CREATE POLICY writes ON lore.shelf USING (machine IN (SELECT id FROM lore.machine WHERE role = session_user));
CREATE POLICY reads ON lore.parcel FOR SELECT USING (shelf IN (SELECT lore.readable_shelves()));
CREATE POLICY writes ON lore.parcel USING (shelf IN (SELECT lore.own_shelves()));
CREATE POLICY writes ON lore.passage USING (shelf IN (SELECT lore.own_shelves()));
CREATE POLICY writes ON lore.meaning USING (shelf IN (SELECT lore.own_shelves()));

GRANT SELECT ON ALL TABLES IN SCHEMA lore TO PUBLIC;
GRANT UPDATE (person) ON lore.member TO PUBLIC;
GRANT INSERT (id, name) ON lore.machine TO PUBLIC;
GRANT INSERT (machine, project, name, mark), UPDATE (mark, passages) ON lore.shelf TO PUBLIC;
GRANT INSERT, DELETE ON lore.parcel TO PUBLIC;
GRANT INSERT (shelf, stream, number, at, first, count, length, agent, words) ON lore.passage TO PUBLIC;
GRANT INSERT, UPDATE (model, gist, vector) ON lore.meaning TO PUBLIC;

--------------------------------------------------------------------- search

CREATE FUNCTION lore.passages_with(query tsquery, shelves integer[], of_agent text, since bigint, until bigint, most integer)
RETURNS TABLE (id bigint, shelf integer, stream bigint, length integer) LANGUAGE sql STABLE
BEGIN ATOMIC
    SELECT passage.id, passage.shelf, passage.stream, passage.length FROM lore.passage
    WHERE words @@ query AND passage.shelf + 0 = ANY (shelves) AND of_agent IN ('', agent) AND at >= since AND at < until LIMIT most;
END;

-- This runs as the owner, and keeps to the caller's shelves itself, because PostgreSQL will not use a text
-- or vector index beneath a policy.
--
-- Each clause comes twice: as prose has it, and as tool calls do, which count for less. It weighs by its
-- rarity, as in BM25. The passages with the most weight of clauses, and those nearest in meaning, are
-- candidates. A word that the planner's statistics show to be in thousands of passages is looked up only
-- together with other such words, so the work is bounded however large the hub is. Each candidate is then
-- scored by how often and where it has each clause, and by its meaning.
CREATE FUNCTION lore.search(
    in_prose tsquery[], in_tools tsquery[], weights real[], required tsquery,
    by_model bigint, query_vector halfvec, unrelated real, related real,
    projects text[], of_person text, on_machine text, of_agent text, since bigint, until bigint, most integer)
RETURNS TABLE (shelf integer, stream bigint, number bigint, first integer, count integer, score float, share float, similarity float)
LANGUAGE sql STABLE SECURITY DEFINER
SET search_path FROM CURRENT SET jit = off SET enable_seqscan = off SET work_mem = '32MB'
SET hnsw.ef_search = 100 SET hnsw.iterative_scan = relaxed_order
BEGIN ATOMIC
WITH scope AS MATERIALIZED (
    SELECT coalesce(array_agg(shelf.id), '{}') AS shelves, greatest(sum(shelf.passages), 1)::float AS passages
    FROM lore.shelf JOIN lore.machine ON machine.id = shelf.machine JOIN lore.member USING (role)
    WHERE shelf.id IN (SELECT lore.readable_shelves()) AND (projects IS NULL OR shelf.project = ANY (projects))
      AND lower(of_person) IN ('', lower(member.person)) AND lower(on_machine) IN ('', lower(machine.name))),
asked AS MATERIALIZED (
    SELECT * FROM unnest(in_prose, in_tools, weights) WITH ORDINALITY AS asked (prose, tools, weight, n) LIMIT 32),
common AS MATERIALIZED (
    SELECT word, passages * share AS passages FROM scope, pg_stats, unnest(most_common_elems::text::text[], most_common_elem_freqs) AS listed (word, share)
    WHERE (schemaname, tablename, attname) = ('lore', 'passage', 'words') AND passages * share > 2000),
lookup AS MATERIALIZED (
    SELECT n, query, worth, common.passages AS estimate
    FROM asked CROSS JOIN LATERAL (VALUES (prose, 1.0::float), (tools, 0.3)) kind (query, worth)
    LEFT JOIN common ON word = split_part(query::text, '''', 2) AND query::text NOT LIKE '% & %'),
found AS MATERIALIZED (
    SELECT n, worth, p.* FROM scope, lookup, lore.passages_with(coalesce(query && required, query), shelves, of_agent, since, until, 3000) p WHERE estimate IS NULL),
counted AS MATERIALIZED (
    SELECT n, sum(worth) AS passages FROM (SELECT n, worth FROM found UNION ALL SELECT n, worth * estimate FROM lookup) each GROUP BY n),
clause AS MATERIALIZED (
    SELECT n, prose, tools, weight * ln(1 + (greatest(scope.passages - having_it, 0) + 0.5) / (having_it + 0.5)) AS rarity
    FROM scope, asked JOIN counted USING (n), coalesce(counted.passages, 0) AS having_it),
together AS MATERIALIZED ( -- the rarest two of the common words, and the rarest four
    SELECT DISTINCT string_agg('(' || query::text || ')', ' & ')::tsquery AS query, sum(rarity) / 2 AS rarity
    FROM (VALUES (2), (4)) sizes (size), LATERAL (
        SELECT query, rarity FROM lookup JOIN clause USING (n) WHERE estimate IS NOT NULL ORDER BY worth DESC, rarity DESC LIMIT size) rarest
    GROUP BY size),
finding AS (
    SELECT id, found.shelf, found.stream, length, worth * rarity AS rarity FROM found JOIN clause USING (n)
    UNION ALL
    SELECT p.*, rarity FROM scope, together, lore.passages_with(coalesce(query && required, query), shelves, of_agent, since, until, 2000) p),
by_words AS (
    SELECT id FROM (
        SELECT id, rarity, row_number() OVER (PARTITION BY one.shelf, one.stream ORDER BY rarity DESC, id) AS place FROM (
            SELECT id, finding.shelf, finding.stream, sum(rarity / (1 + length / 1000.0::float)) AS rarity FROM finding
            GROUP BY 1, 2, 3 ORDER BY 4 DESC, id DESC LIMIT 1000 + 10 * least(most, 500)) one) ranked
    WHERE place <= 5 ORDER BY rarity DESC, id DESC LIMIT 100 + 5 * least(most, 500)),
by_meaning AS (
    SELECT passage AS id FROM lore.meaning
    WHERE query_vector IS NOT NULL AND model = by_model AND meaning.shelf + 0 IN (SELECT unnest(shelves) FROM scope)
    ORDER BY vector <#> query_vector LIMIT 50),
candidate AS MATERIALIZED (
    SELECT passage.id, passage.shelf, passage.stream, passage.number, passage.first, passage.count, length,
           words || ''::tsvector AS words, -- which fetches them once, and not for each clause
           (SELECT (-(vector <#> query_vector) - unrelated) / greatest(related - unrelated, 0.02) / 2
            FROM lore.meaning WHERE meaning.passage = passage.id AND model = by_model) AS similarity
    FROM (SELECT id FROM by_words UNION SELECT id FROM by_meaning) chosen JOIN lore.passage USING (id)
    WHERE of_agent IN ('', agent) AND at >= since AND at < until AND (required IS NULL OR words @@ required)),
scored AS (
    SELECT candidate.id, candidate.shelf, candidate.stream, candidate.number, candidate.first, candidate.count, candidate.similarity,
           has.often / whole.rarity + greatest(coalesce(candidate.similarity, (SELECT avg(other.similarity) / 2 FROM candidate other), 0), 0) AS score,
           has.at_all / whole.rarity AS share
    FROM candidate, (SELECT greatest(sum(rarity), 0.01) AS rarity FROM clause) whole, LATERAL (
        SELECT coalesce(sum(rarity), 0) AS at_all,
               coalesce(sum(rarity * CASE WHEN words @@ prose THEN uses / (uses + 0.3 * (0.25 + 0.75 * length / 300.0::float)) ELSE 0.15 END), 0) AS often
        FROM clause, LATERAL (SELECT greatest(ts_rank('{0, 0, 0.6, 1}', words, prose), 0.3) AS uses) u WHERE words @@ (prose || tools)) has)
SELECT best.shelf, best.stream, best.number, best.first, best.count, best.score, best.share, coalesce(best.similarity, 0)
FROM (SELECT DISTINCT ON (scored.shelf, scored.stream) * FROM scored ORDER BY scored.shelf, scored.stream, scored.score DESC, id) best
ORDER BY best.score DESC, id DESC LIMIT least(most, 500);
END;
