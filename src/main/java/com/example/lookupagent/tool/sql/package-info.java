/** The SQL row source, for PostgreSQL, MariaDB and MySQL. Java tools start at {@code Queries}. */
@NullMarked
package com.example.lookupagent.tool.sql;

import org.jspecify.annotations.NullMarked;
