package com.example.lookupagent.extension.documents;

import java.util.Locale;
import org.springframework.util.StringUtils;

/**
 * A file's content.
 *
 * @param path relative to the directory, with / as the separator
 */
record Page(String path, String content) {
    boolean isPlainText() {
        return path.toLowerCase(Locale.ROOT).endsWith(".txt");
    }

    String getPathWithoutExtension() {
        return StringUtils.stripFilenameExtension(path);
    }
}
