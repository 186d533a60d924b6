package com.example.lookupagent.tool.sql;

import com.example.lookupagent.error.InvalidPropertyException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.regex.Pattern;
import org.springframework.jdbc.core.JdbcTemplate;

/**
 * Gives MariaDB and MySQL sessions the service's time zone. A server knows zones by name only if its time zone tables are
 * loaded, and a stock server has none. The zone's current offset replaces the name there.
 *
 * <p>A server whose zone was never set is left alone. Its applications may have written local times into TIMESTAMP columns
 * unconverted, and another session zone would shift those values.
 */
final class MySqlTimeZone {
    /** A zone whose offset has not changed for this long counts as fixed. */
    private static final Duration FIXED_OFFSET_PERIOD = Duration.ofDays(10 * 365);

    private final JdbcTemplate jdbc;
    private final ZoneId zone;
    private final boolean isKnownByName;
    private final boolean isServerZoneSet;

    MySqlTimeZone(JdbcTemplate jdbc, ZoneId zone) {
        this.jdbc = jdbc;
        this.zone = zone;
        this.isServerZoneSet = !"SYSTEM".equals(jdbc.queryForObject("select @@global.time_zone", String.class));
        this.isKnownByName = Boolean.TRUE.equals(
                jdbc.queryForObject("select convert_tz(now(), '+00:00', ?) is not null", Boolean.class, zone.getId()));
    }

    void applyTo(Connection connection) throws SQLException {
        if (!isServerZoneSet) {
            return;
        }
        try (PreparedStatement statement = connection.prepareStatement("set time_zone = ?")) {
            statement.setString(
                    1,
                    isKnownByName
                            ? zone.getId()
                            : DateTimeFormatter.ofPattern("xxx").format(ZonedDateTime.now(zone)));
            statement.execute();
        }
    }

    /** Rejects a query on a TIMESTAMP column if the current offset would be wrong for some of its values. */
    void validateQuery(String sql, String property) {
        boolean hasFixedOffset = zone.getRules().nextTransition(Instant.now().minus(FIXED_OFFSET_PERIOD)) == null;
        if (!isServerZoneSet || isKnownByName || hasFixedOffset) {
            return;
        }
        List<String> tables = jdbc.queryForList(
                "select distinct table_name from information_schema.columns where data_type = 'timestamp' and table_schema = database()",
                String.class);
        for (String table : tables) {
            InvalidPropertyException.check(
                    !Pattern.compile("(?i)\\b" + Pattern.quote(table) + "\\b")
                            .matcher(sql)
                            .find(),
                    property,
                    "reads " + table
                            + ", which has a TIMESTAMP column, but the server does not know the daylight saving rules of"
                            + " agent.time-zone. Load its time zone tables with mariadb-tzinfo-to-sql or mysql_tzinfo_to_sql.");
        }
    }
}
