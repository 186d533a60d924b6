package com.example.lookupagent.extension.http;

import com.example.lookupagent.security.Caller;
import com.example.lookupagent.tool.declared.Row;
import com.example.lookupagent.tool.declared.RowSource;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.http.HttpStatus;
import org.springframework.util.ObjectUtils;

/** Fetches a tool's rows with one HTTP request. A response that does not prove a record absent fails the lookup. */
final class HttpRowSource implements RowSource {
    static final String CUSTOMER = "customer";
    static final String TENANT = "tenant";
    static final String LIMIT = "limit";
    static final String SKIP = "skip";

    private static final Logger log = LoggerFactory.getLogger(HttpRowSource.class);

    private final SourceClient client;
    private final RequestTemplate request;
    private final ResponseMapper mapper;
    private final boolean isList;
    private final Set<String> variableNames;

    HttpRowSource(SourceClient client, RequestTemplate request, ResponseMapper mapper, boolean isList) {
        this.client = client;
        this.request = request;
        this.mapper = mapper;
        this.isList = isList;
        this.variableNames = request.getVariableNames();
    }

    @Override
    public Remainder fetchRows(Map<String, ?> arguments, Caller caller, int maxRowCount, Predicate<Row> consumer) {
        Map<String, @Nullable Object> values = new HashMap<>(arguments);
        values.put(CUSTOMER, caller.customer());
        values.put(TENANT, caller.tenant());
        values.put(LIMIT, maxRowCount);
        // Omitting one of these would remove the filter.
        boolean lacksIdentity =
                Stream.of(CUSTOMER, TENANT).anyMatch(name -> variableNames.contains(name) && values.get(name) == null);
        Optional<String> uri = request.uri().expand(values);
        if (lacksIdentity || uri.isEmpty()) {
            return Remainder.NONE;
        }
        try {
            SourceResponse response = switch (request) {
                case RequestTemplate.Get _ -> client.get(uri.get(), caller);
                case RequestTemplate.GraphQl graphQl ->
                    client.post(uri.get(), graphQl.body().createBody(values), caller);
            };
            return isNotFound(response) ? Remainder.NONE : readRows(response, maxRowCount, consumer);
        } catch (SourceException e) {
            log.warn("The source {} failed: {}", client.getName(), e.getMessage());
            throw e;
        }
    }

    @Override
    public boolean appliesOffset() {
        return variableNames.contains(SKIP);
    }

    /** An MCP client's token must not be passed on. */
    @Override
    public boolean isAvailableTo(Caller caller) {
        return !client.forwardsToken() || caller.hasBearerToken();
    }

    private boolean isNotFound(SourceResponse response) {
        if (response.status() == HttpStatus.NOT_FOUND.value() && !isList && request instanceof RequestTemplate.Get) {
            response.parseJson(); // Throws for a proxy's error page.
            return true;
        }
        return response.status() == HttpStatus.FORBIDDEN.value() && client.forwardsToken();
    }

    private Remainder readRows(SourceResponse response, int maxRowCount, Predicate<Row> consumer) {
        int status = response.status();
        if (HttpStatus.Series.resolve(status) != HttpStatus.Series.SUCCESSFUL) {
            throw SourceException.unusable(status, "which is not a success");
        }
        Object body = response.parseJson();
        if (request instanceof RequestTemplate.GraphQl
                && body instanceof Map<?, ?> fields
                && !ObjectUtils.isEmpty(fields.get("errors"))) {
            throw SourceException.unusable(status, "the body has GraphQL errors");
        }
        List<?> rows = mapper.findRows(body, status);
        for (Object row : rows) {
            if (!consumer.test(mapper.toRow(row, status))) {
                break;
            }
        }
        boolean isFullPage = variableNames.contains(LIMIT) && rows.size() >= maxRowCount;
        return isFullPage || mapper.hasMore(body) || (isList && response.hasNextLink())
                ? Remainder.MORE
                : Remainder.NONE;
    }
}
