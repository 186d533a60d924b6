/** Serves the {@code <lookup-agent>} custom element, whose source is in {@code src/main/resources/widget}. */
@NullMarked
package com.example.lookupagent.extension.widget;

import org.jspecify.annotations.NullMarked;
