-- So that the same results are imported once. The hash covers names, so it stays out of the log.
CREATE TABLE imported_files (
    fingerprint text PRIMARY KEY,
    tournament text NOT NULL
);
