-- The trees of an orchard, and what was picked from them.
CREATE TABLE IF NOT EXISTS trees (
  id      bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  kind    varchar(40) NOT NULL DEFAULT 'apple',
  planted timestamp with time zone,
  height  numeric(4, 1) CHECK (height BETWEEN 0.5 AND 3e1),
  UNIQUE (kind, planted)
);

CREATE INDEX trees_by_kind ON trees (lower(kind) DESC) WHERE height IS NOT NULL;

INSERT INTO trees (kind, height) VALUES ('gardener''s pear', 2), (E'quince\n', NULL)
ON CONFLICT (kind, planted) DO UPDATE SET height = excluded.height RETURNING id;

/* The best rows /* of this year */ come first. */
WITH totals AS (
  SELECT t.kind, sum(p.grams)::integer / 1000 AS kilos, count(*) FILTER (WHERE p.bruised) AS bruised
  FROM trees t LEFT JOIN picks p ON p.tree = t.id
  WHERE p.picked > current_date - interval '1 year' AND t.id NOT IN (SELECT tree FROM felled)
  GROUP BY t.kind
)
SELECT kind, CASE WHEN bruised = 0 THEN 'clean' ELSE $$some "bruised"$$ END, rank() OVER (ORDER BY kilos DESC)
FROM totals ORDER BY 3 LIMIT 10;

UPDATE trees SET height = height * 1.1 WHERE kind LIKE 'a%' OR id = $1;
DELETE FROM picks USING trees WHERE trees.id = picks.tree AND NOT EXISTS (SELECT 1 FROM sales);
ALTER TABLE trees ADD COLUMN notes text;
