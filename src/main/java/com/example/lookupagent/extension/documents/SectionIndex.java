package com.example.lookupagent.extension.documents;

import com.example.lookupagent.security.Caller;
import com.example.lookupagent.text.Folding;
import com.example.lookupagent.tool.declared.Row;
import com.example.lookupagent.tool.declared.RowSource;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.lucene.analysis.Analyzer;
import org.apache.lucene.analysis.TokenStream;
import org.apache.lucene.analysis.tokenattributes.CharTermAttribute;
import org.apache.lucene.document.Document;
import org.apache.lucene.document.Field;
import org.apache.lucene.document.FieldType;
import org.apache.lucene.document.StoredField;
import org.apache.lucene.index.DirectoryReader;
import org.apache.lucene.index.IndexOptions;
import org.apache.lucene.index.IndexWriter;
import org.apache.lucene.index.IndexWriterConfig;
import org.apache.lucene.index.NoMergePolicy;
import org.apache.lucene.index.Term;
import org.apache.lucene.search.BooleanClause;
import org.apache.lucene.search.BooleanQuery;
import org.apache.lucene.search.IndexSearcher;
import org.apache.lucene.search.ScoreDoc;
import org.apache.lucene.search.TermQuery;
import org.apache.lucene.store.ByteBuffersDirectory;
import tools.jackson.databind.node.NullNode;
import tools.jackson.databind.node.StringNode;

/** An in-memory Lucene index of sections, ranked by BM25. It is a row source whose argument {@code query} is plain text. */
final class SectionIndex implements RowSource {
    static final List<String> COLUMNS = List.of("title", "section", "text", "url");

    private static final String CONTENT_FIELD = "content";

    /** Bounds the time of a search. A longer query's later terms are ignored. */
    private static final int MAX_QUERY_TERMS = 512;

    private final Analyzer analyzer = new SectionAnalyzer();
    private final IndexSearcher searcher;
    private final int resultCount;

    SectionIndex(Stream<Section> sections, int resultCount) {
        this.resultCount = resultCount;
        var contentType = new FieldType();
        contentType.setIndexOptions(IndexOptions.DOCS_AND_FREQS);
        var directory = new ByteBuffersDirectory();
        // Without merges, sections keep their order, so that every replica breaks ties alike.
        var config = new IndexWriterConfig(analyzer).setMergePolicy(NoMergePolicy.INSTANCE);
        try {
            try (var writer = new IndexWriter(directory, config)) {
                for (Iterator<Section> iterator = sections.iterator(); iterator.hasNext(); ) {
                    writer.addDocument(toDocument(iterator.next(), contentType));
                }
            }
            searcher = new IndexSearcher(DirectoryReader.open(directory));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    int countSections() {
        return searcher.getIndexReader().numDocs();
    }

    /** Reports no further rows: weaker matches nearly always exist, and {@code more} would make the model mention them. */
    @Override
    public Remainder fetchRows(Map<String, ?> arguments, Caller caller, int maxRowCount, Predicate<Row> consumer) {
        try {
            var storedFields = searcher.storedFields();
            for (ScoreDoc hit :
                    searcher.search(createQuery(String.valueOf(arguments.get("query"))), resultCount).scoreDocs) {
                Document document = storedFields.document(hit.doc);
                if (!consumer.test(column -> document.get(column) == null
                        ? NullNode.getInstance()
                        : StringNode.valueOf(document.get(column)))) {
                    break;
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return Remainder.NONE;
    }

    /** The query is built from tokens and never parsed, so no character has a special meaning. */
    private BooleanQuery createQuery(String text) throws IOException {
        Set<String> terms = new LinkedHashSet<>();
        try (TokenStream tokens = analyzer.tokenStream(CONTENT_FIELD, Folding.toNfkc(text))) {
            CharTermAttribute term = tokens.addAttribute(CharTermAttribute.class);
            tokens.reset();
            while (terms.size() < MAX_QUERY_TERMS && tokens.incrementToken()) {
                terms.add(term.toString());
            }
            tokens.end();
        }
        var query = new BooleanQuery.Builder();
        terms.forEach(term -> query.add(new TermQuery(new Term(CONTENT_FIELD, term)), BooleanClause.Occur.SHOULD));
        return query.build();
    }

    /** The section's own heading counts twice. */
    private static Document toDocument(Section section, FieldType contentType) {
        String content = String.join(
                "\n", section.title(), section.parentHeadings(), section.heading(), section.heading(), section.text());
        var document = new Document();
        document.add(new Field(CONTENT_FIELD, Folding.toNfkc(content), contentType));
        document.add(new StoredField("title", section.title()));
        document.add(new StoredField("section", section.heading()));
        document.add(new StoredField("text", section.text()));
        if (section.url() != null) {
            document.add(new StoredField("url", section.url()));
        }
        return document;
    }
}
