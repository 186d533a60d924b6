package com.example.lookupagent.extension.documents;

import com.example.lookupagent.error.InvalidPropertyException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.springframework.core.io.Resource;
import org.springframework.core.io.support.PathMatchingResourcePatternResolver;
import org.springframework.util.StringUtils;

/** Reads the Markdown and text files below a directory. Any file that cannot be used stops start-up and is named. */
final class PageReader {
    private static final int MAX_FILE_BYTES = 1024 * 1024;
    private static final long MAX_TOTAL_BYTES = 128 * 1024 * 1024;

    private static final Pattern PAGE_FILE = Pattern.compile("(?is).*\\.(md|markdown|txt)");

    /** A mounted ConfigMap has a second copy of each file below ..data. */
    private static final Pattern HIDDEN_PATH = Pattern.compile("(^|/)\\.");

    private final String location;
    private final String property;
    private long totalBytes;

    /** {@code directory} is a path in the file system, or a classpath: location. */
    PageReader(String directory, String property) {
        String name = InvalidPropertyException.requireUnquoted(
                property, InvalidPropertyException.requireValue(property, directory));
        this.location = StringUtils.trimTrailingCharacter(
                        name.matches("(?s)(classpath|file):.*")
                                ? name
                                : "file:" + Path.of(name).toAbsolutePath().normalize(),
                        '/')
                + "/";
        this.property = property;
    }

    /** Returns the pages in the order of their paths. Each file is read when the stream reaches it. */
    Stream<Page> readPages() {
        SortedMap<String, Resource> files = findFiles();
        InvalidPropertyException.check(
                !files.isEmpty(),
                property,
                "must name a directory with .md, .markdown or .txt files, and " + location + " has none.");
        return files.entrySet().stream().map(file -> new Page(file.getKey(), readText(file.getKey(), file.getValue())));
    }

    private SortedMap<String, Resource> findFiles() {
        var resolver = new PathMatchingResourcePatternResolver();
        SortedMap<String, Resource> files = new TreeMap<>();
        try {
            Resource root = resolver.getResource(location);
            InvalidPropertyException.check(
                    root.exists(), property, "must name a directory, and " + location + " does not exist.");
            String rootPath = StringUtils.trimTrailingCharacter(getDecodedPath(root), '/');
            for (Resource file : resolver.getResources(location + "**/*")) {
                String path = getDecodedPath(file).substring(rootPath.length()).replaceFirst("^/", "");
                if (PAGE_FILE.matcher(path).matches()
                        && !HIDDEN_PATH.matcher(path).find()) {
                    files.put(path, file);
                }
            }
        } catch (IOException | UncheckedIOException e) {
            throw new InvalidPropertyException(property, "names a directory that cannot be read: " + e.getMessage());
        }
        return files;
    }

    private static String getDecodedPath(Resource resource) throws IOException {
        return resource.isFile()
                ? StringUtils.cleanPath(resource.getFile().getAbsolutePath())
                : resource.getURI().getSchemeSpecificPart();
    }

    private String readText(String path, Resource file) {
        String problemPrefix = "contains " + path + ", which ";
        try (InputStream stream = file.getInputStream()) {
            byte[] bytes = stream.readNBytes(MAX_FILE_BYTES + 1);
            totalBytes += bytes.length;
            InvalidPropertyException.check(
                    bytes.length <= MAX_FILE_BYTES, property, problemPrefix + "is larger than 1 MiB.");
            InvalidPropertyException.check(
                    totalBytes <= MAX_TOTAL_BYTES, property, "contains more than 128 MiB of pages.");
            String text = StandardCharsets.UTF_8
                    .newDecoder()
                    .decode(ByteBuffer.wrap(bytes))
                    .toString();
            // ASCII text in UTF-16 without a byte-order mark is valid UTF-8, with a NUL after each character.
            InvalidPropertyException.check(
                    text.indexOf('\0') < 0, property, problemPrefix + "is not UTF-8. Save it as UTF-8.");
            return StringUtils.trimLeadingCharacter(text, '\uFEFF')
                    .replace("\r\n", "\n")
                    .replace('\r', '\n');
        } catch (CharacterCodingException e) {
            throw new InvalidPropertyException(property, problemPrefix + "is not UTF-8. Save it as UTF-8.");
        } catch (IOException e) {
            throw new InvalidPropertyException(property, problemPrefix + "cannot be read.");
        }
    }
}
