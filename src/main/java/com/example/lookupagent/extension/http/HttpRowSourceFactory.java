package com.example.lookupagent.extension.http;

import static com.example.lookupagent.error.InvalidPropertyException.check;

import com.example.lookupagent.security.AgentSecurityProperties;
import com.example.lookupagent.text.Folding;
import com.example.lookupagent.tool.ToolPropertyExtension;
import com.example.lookupagent.tool.declared.AccessRule;
import com.example.lookupagent.tool.declared.ParameterType;
import com.example.lookupagent.tool.declared.RowReader;
import com.example.lookupagent.tool.declared.RowSourceFactory;
import com.example.lookupagent.tool.declared.ToolDeclaration;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.context.annotation.Bean;
import org.springframework.core.ResolvableType;
import org.springframework.core.env.Environment;
import org.springframework.stereotype.Component;

/** Validates the {@code http} key of declared tools and creates their row sources. It sends no request. */
@Component
class HttpRowSourceFactory implements RowSourceFactory {
    private static final String KEY = "http";

    private final Binder binder;
    private final SourceClients clients;
    private final boolean hasTenants;

    HttpRowSourceFactory(Environment environment, SourceClients clients, AgentSecurityProperties security) {
        this.binder = Binder.get(environment);
        this.clients = clients;
        this.hasTenants = security.hasTenants();
    }

    @Bean
    static ToolPropertyExtension httpToolProperties() {
        return new ToolPropertyExtension(
                KEY, ResolvableType.forClass(HttpDeclaration.class), /* appliesToJavaTools= */ false);
    }

    @Override
    public String getKey() {
        return KEY;
    }

    @Override
    public boolean supports(String prefix, ToolDeclaration declaration) {
        return binder.bind(prefix + "." + KEY, HttpDeclaration.class).isBound();
    }

    @Override
    public Set<String> getVariableNames(String prefix, ToolDeclaration declaration) {
        String property = prefix + "." + KEY;
        return RequestTemplate.of(binder.bindOrCreate(property, HttpDeclaration.class), property)
                .getVariableNames();
    }

    @Override
    public RowReader createReader(
            String prefix, ToolDeclaration declaration, Map<String, ParameterType> parameterTypes) {
        String property = prefix + "." + KEY;
        HttpDeclaration http = binder.bindOrCreate(property, HttpDeclaration.class);
        SourceClient client = clients.getClient(http.source(), property + ".source");
        RequestTemplate request = RequestTemplate.of(http, property);
        validateArguments(request, declaration, parameterTypes.keySet(), property);
        validateIdentity(request.getVariableNames(), declaration, client, property);

        Set<String> fieldNames = new LinkedHashSet<>(declaration.columns());
        if (!declaration.owner().isEmpty()) {
            fieldNames.add(declaration.owner());
        }
        var source = new HttpRowSource(
                client, request, new ResponseMapper(http, fieldNames, property), declaration.isList());
        return new RowReader(
                source,
                declaration.columns(),
                AccessRule.of(declaration.owner(), declaration.scopeForAll()),
                declaration.getPageSize());
    }

    private static void validateArguments(
            RequestTemplate request, ToolDeclaration declaration, Set<String> argumentNames, String property) {
        Set<String> usedNames = request.getVariableNames();
        // A request that ignored its argument would answer every question with the same rows.
        argumentNames.forEach(
                name -> check(usedNames.contains(name), property, "must use the variable {" + name + "}."));
        check(
                !argumentNames.contains(HttpRowSource.LIMIT),
                property,
                "reserves {limit}, so no parameter may have that name.");

        Set<String> requiredNames =
                new HashSet<>(Set.of(HttpRowSource.CUSTOMER, HttpRowSource.TENANT, HttpRowSource.LIMIT));
        requiredNames.addAll(declaration.isList() ? List.of() : argumentNames);
        declaration.parameters().stream()
                .filter(ToolDeclaration.Filter::required)
                .forEach(filter -> requiredNames.add(Folding.trim(filter.name())));
        for (String name : usedNames) {
            boolean isDeclared = requiredNames.contains(name)
                    || argumentNames.contains(name)
                    || (name.equals(HttpRowSource.SKIP) && declaration.paged());
            check(
                    isDeclared,
                    property,
                    "uses {" + name + "}, which is not a variable of this tool. {skip} requires paged.");
        }
        for (String name : request.uri().getPathVariableNames()) {
            check(
                    requiredNames.contains(name),
                    property,
                    "uses {" + name + "} in its path, which needs a required parameter.");
        }
        request.getTemplates()
                .map(Template::getVariableNames)
                .forEach(
                        names -> check(
                                names.size() <= 1 || requiredNames.containsAll(names),
                                property,
                                "combines " + new TreeSet<>(names)
                                        + " in one value. If an optional one is null, the others' filter would be omitted too."));
    }

    /** With forward-token the API identifies the caller itself, and an internal tool gets its id from a checked row. */
    private void validateIdentity(
            Set<String> usedNames, ToolDeclaration declaration, SourceClient client, String property) {
        boolean needsIdentity = !client.forwardsToken() && !declaration.internal();
        boolean usesTenant = usedNames.contains(HttpRowSource.TENANT);
        check(
                !needsIdentity || !declaration.isOwnedList() || usedNames.contains(HttpRowSource.CUSTOMER),
                property,
                "must use {customer}, because the list has an owner.");
        check(
                !needsIdentity || !hasTenants || usesTenant,
                property,
                "must use {tenant}, because agent.security.tenant-claim is set.");
        check(hasTenants || !usesTenant, property, "uses {tenant}, so set agent.security.tenant-claim.");
    }
}
