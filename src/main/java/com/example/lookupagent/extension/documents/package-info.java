/** Optional: a declared tool that searches a directory of help pages. Start reading at {@code DocumentRowSourceFactory}. */
@NullMarked
package com.example.lookupagent.extension.documents;

import org.jspecify.annotations.NullMarked;
