/** Optional: /v1/chat, for Vercel's AI SDK and the chat widgets that are built on it. */
@NullMarked
package com.example.lookupagent.extension.chat;

import org.jspecify.annotations.NullMarked;
