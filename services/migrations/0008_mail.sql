-- A new address waits here, so that a confirmed one keeps working until the new is confirmed.
ALTER TABLE mailboxes ADD pending text;

-- Not hashed, since every mail repeats it. It can only turn mail off.
ALTER TABLE mailboxes ADD unsubscribe_secret text NOT NULL UNIQUE DEFAULT gen_random_uuid();

CREATE INDEX mailboxes_by_address ON mailboxes (lower(address));
