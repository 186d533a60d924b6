package com.example.lookupagent.extension.documents;

import com.example.lookupagent.error.InvalidPropertyException;
import com.example.lookupagent.text.Folding;
import com.example.lookupagent.tool.ToolPropertyExtension;
import com.example.lookupagent.tool.declared.AccessRule;
import com.example.lookupagent.tool.declared.ParameterType;
import com.example.lookupagent.tool.declared.RowReader;
import com.example.lookupagent.tool.declared.RowSourceFactory;
import com.example.lookupagent.tool.declared.ToolDeclaration;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.context.annotation.Bean;
import org.springframework.core.ResolvableType;
import org.springframework.core.env.Environment;
import org.springframework.stereotype.Component;

/** Indexes the directory under a declared tool's {@code documents} key at start-up. */
@Component
class DocumentRowSourceFactory implements RowSourceFactory {
    /**
     * The properties under {@code agent.tools.<name>.documents}.
     *
     * @param path the directory of pages
     * @param url the template of a page's URL, in which {@code {path}} is its relative path without the extension
     */
    record DocumentsDeclaration(
            @DefaultValue("") String path, @DefaultValue("") String url) {}

    private static final String KEY = "documents";
    private static final int DEFAULT_LIMIT = 3;

    private final Binder binder;

    DocumentRowSourceFactory(Environment environment) {
        this.binder = Binder.get(environment);
    }

    @Bean
    static ToolPropertyExtension documentToolProperties() {
        return new ToolPropertyExtension(
                KEY, ResolvableType.forClass(DocumentsDeclaration.class), /* appliesToJavaTools= */ false);
    }

    @Override
    public String getKey() {
        return KEY;
    }

    @Override
    public boolean supports(String prefix, ToolDeclaration declaration) {
        return binder.bind(prefix + "." + KEY, DocumentsDeclaration.class).isBound();
    }

    @Override
    public boolean isDocumentSearch() {
        return true;
    }

    @Override
    public Set<String> getVariableNames(String prefix, ToolDeclaration declaration) {
        return Set.of("query");
    }

    @Override
    public RowReader createReader(
            String prefix, ToolDeclaration declaration, Map<String, ParameterType> parameterTypes) {
        DocumentsDeclaration documents = binder.bindOrCreate(prefix + "." + KEY, DocumentsDeclaration.class);
        String pathProperty = prefix + "." + KEY + ".path";
        String urlTemplate = Folding.trim(documents.url());
        InvalidPropertyException.check(
                urlTemplate.matches("|https?://[^\\s{}]+(\\{path}[^\\s{}]*)?"),
                prefix + "." + KEY + ".url",
                "must be a URL such as https://shop.example/help/{path}.");

        var parser = new PageParser(urlTemplate, pathProperty);
        int limit = Objects.requireNonNullElse(declaration.limit(), DEFAULT_LIMIT);
        Stream<Section> sections =
                new PageReader(documents.path(), pathProperty).readPages().flatMap(page -> parser.parse(page).stream());
        var index = new SectionIndex(sections, limit);
        InvalidPropertyException.check(
                index.countSections() > 0, pathProperty, "contains only pages that are empty or drafts.");
        return new RowReader(index, SectionIndex.COLUMNS, new AccessRule.AllRows(), limit);
    }
}
