package com.example.lookupagent.extension.documents;

import org.jspecify.annotations.Nullable;

/**
 * The text under one heading of a page, or a part of it if it is long. It is one row of a search result.
 *
 * @param heading the page's title for text that is under no other heading
 * @param parentHeadings the headings above its own, which are indexed but not returned
 * @param url null if the page has no URL
 */
record Section(
        String title,
        String heading,
        String parentHeadings,
        String text,
        @Nullable String url) {}
