package com.example.lookupagent.extension.documents;

import com.example.lookupagent.text.Folding;
import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.commonmark.node.Heading;
import org.commonmark.node.Node;
import org.commonmark.node.SourceSpan;
import org.commonmark.parser.IncludeSourceSpans;
import org.commonmark.parser.Parser;
import org.commonmark.renderer.text.TextContentRenderer;
import org.jspecify.annotations.Nullable;
import org.springframework.util.StringUtils;
import org.springframework.web.util.UriUtils;

/** Splits a page into sections at its headings. A section's text stays Markdown, so that its tables and links are kept. */
final class PageParser {
    /** A heading, with the range of the body that it occupies. */
    private record HeadingLine(int level, String text, int start, int end) {}

    private static final int MAX_HEADING_LENGTH = 200;

    private final Parser markdown =
            Parser.builder().includeSourceSpans(IncludeSourceSpans.BLOCKS).build();
    private final TextContentRenderer plainText = TextContentRenderer.builder().build();
    private final String urlTemplate;
    private final String property;

    /** {@code urlTemplate} is empty if only pages with a URL in their front matter have one. */
    PageParser(String urlTemplate, String property) {
        this.urlTemplate = urlTemplate;
        this.property = property;
    }

    List<Section> parse(Page page) {
        FrontMatter frontMatter =
                page.isPlainText() ? new FrontMatter(Map.of(), page.content()) : FrontMatter.parse(page, property);
        if (frontMatter.isDraft()) {
            return List.of();
        }
        String body = page.isPlainText() ? frontMatter.body() : removeComments(frontMatter.body());
        List<HeadingLine> headings = page.isPlainText() ? List.of() : findHeadings(body);
        String title = frontMatter
                .find("title")
                .or(() -> headings.stream()
                        .filter(heading -> heading.level() == 1)
                        .map(HeadingLine::text)
                        .findFirst())
                .map(PageParser::truncateHeading)
                .orElseGet(() -> Objects.requireNonNull(StringUtils.getFilename(page.getPathWithoutExtension())));
        String url = frontMatter.find("url").orElseGet(() -> expandUrl(page));

        List<Section> sections = new ArrayList<>();
        Deque<HeadingLine> openHeadings = new ArrayDeque<>();
        for (int index = 0; index <= headings.size(); index++) {
            int start = index == 0 ? 0 : headings.get(index - 1).end();
            int end = index == headings.size()
                    ? body.length()
                    : headings.get(index).start();
            String heading =
                    openHeadings.isEmpty() ? title : openHeadings.getFirst().text();
            String parents = openHeadings.stream()
                    .skip(1)
                    .map(HeadingLine::text)
                    .filter(text -> !text.equals(title))
                    .collect(Collectors.joining("\n"));
            TextSplitter.split(body.substring(start, end))
                    .forEach(text -> sections.add(new Section(title, heading, parents, text, url)));
            if (index < headings.size()) {
                int level = headings.get(index).level();
                openHeadings.removeIf(open -> open.level() >= level);
                openHeadings.addFirst(headings.get(index));
            }
        }
        return List.copyOf(sections);
    }

    private List<HeadingLine> findHeadings(String body) {
        List<HeadingLine> headings = new ArrayList<>();
        for (Node block = markdown.parse(body).getFirstChild(); block != null; block = block.getNext()) {
            if (block instanceof Heading heading) {
                SourceSpan lastLine = heading.getSourceSpans().getLast();
                headings.add(new HeadingLine(
                        heading.getLevel(),
                        truncateHeading(plainText.render(heading)),
                        heading.getSourceSpans().getFirst().getInputIndex(),
                        lastLine.getInputIndex() + lastLine.getLength()));
            }
        }
        return headings;
    }

    private @Nullable String expandUrl(Page page) {
        return urlTemplate.isEmpty()
                ? null
                : urlTemplate.replace(
                        "{path}", UriUtils.encodePath(page.getPathWithoutExtension(), StandardCharsets.UTF_8));
    }

    /** A reader of the rendered page does not see an HTML comment, so it may be an internal note. */
    private static String removeComments(String body) {
        var visible = new StringBuilder();
        int position = 0;
        for (int start = body.indexOf("<!--"); start >= 0; start = body.indexOf("<!--", position)) {
            int end = body.indexOf("-->", start);
            if (end < 0) {
                break;
            }
            visible.append(body, position, start);
            position = end + "-->".length();
        }
        return visible.append(body, position, body.length()).toString();
    }

    private static String truncateHeading(String text) {
        String heading = Folding.trim(text);
        return heading.codePointCount(0, heading.length()) <= MAX_HEADING_LENGTH
                ? heading
                : heading.substring(0, heading.offsetByCodePoints(0, MAX_HEADING_LENGTH));
    }
}
