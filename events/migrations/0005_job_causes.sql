-- The request that last called for the job, by which the logs of web server and worker are joined.
ALTER TABLE jobs ADD cause text;
