"""Everything that this desktop keeps: the database, files by hash, and the mirrors of build logs."""
