package com.example.lookupagent.extension.cli.eval;

import com.samskivert.mustache.Mustache;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.regex.Pattern;
import org.springframework.core.io.ClassPathResource;
import org.springframework.web.util.HtmlUtils;

/** Renders the Mustache templates of the reports. Every value is escaped, because a model or a customer wrote some. */
final class ReportTemplate {
    /** XML 1.0 cannot represent these, even as references, and UTF-8 cannot encode an unpaired surrogate. */
    private static final Pattern ILLEGAL_CHARACTER =
            Pattern.compile("[\\x00-\\x08\\x0B\\x0C\\x0E-\\x1F\\x{FFFE}\\x{FFFF}\\p{Cs}]");

    private static final Mustache.Compiler COMPILER = Mustache.compiler().withEscaper(ReportTemplate::escape);

    private ReportTemplate() {}

    static String render(String templateName, Object view) {
        try {
            String template =
                    new ClassPathResource("eval-report/" + templateName).getContentAsString(StandardCharsets.UTF_8);
            return COMPILER.compile(template).execute(view);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** For UTF-8, Spring uses only the entities that XML also defines. */
    private static String escape(String text) {
        return HtmlUtils.htmlEscape(ILLEGAL_CHARACTER.matcher(text).replaceAll("?"), StandardCharsets.UTF_8.name());
    }
}
