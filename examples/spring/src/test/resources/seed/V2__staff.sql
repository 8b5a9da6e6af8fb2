INSERT INTO account (id, username) SELECT -n, 'staff' || n FROM generate_series(1, 50) AS n;
