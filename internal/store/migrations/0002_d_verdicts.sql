-- Gives each tool call a verdict. The worker fills it in, and until then the outcome stands for it.

-- One of the numbers in internal/text/verdict. It is derived from the row's other columns.
ALTER TABLE message ADD COLUMN verdict INTEGER NOT NULL DEFAULT 0;
