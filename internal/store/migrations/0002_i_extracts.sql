-- Sessions that are kept in a database had nothing archived. Forgetting that makes them due.
DELETE FROM archived WHERE bytes = 0;
