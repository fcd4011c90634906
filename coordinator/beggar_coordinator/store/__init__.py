"""All the SQL. These functions read and write; they decide nothing."""
