package com.example.lookupagent.model.openai;

import com.example.lookupagent.model.Reply;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps reasoning blocks and unparsed tool calls out of an answer. A compatible server sends them as text if it has no
 * parser for the model's chat template.
 */
public final class MarkupFilter {
    private static final Logger log = LoggerFactory.getLogger(MarkupFilter.class);

    private static final String REASONING_TAG_NAME = "(?i:(?:seed:)?think|thinking|thought|reasoning)";

    /** Every quantifier is bounded, so a partial match delays only a few characters of a stream. */
    private static final Pattern MARKUP = Pattern.compile("""
            (?<reasoningStart> <%1$s\\s?> | \\[THINK] | ◁think▷ )
            | (?<reasoningEnd> </%1$s\\s?> | \\[/THINK] | ◁/think▷ )
            # The remaining alternatives are tool calls. XML tags:
            | (?i: </?(?:\\w{1,16}:)?(?:tool_?calls?|tool_use|function_?calls?)[\\s>] )
            | <function= | <(?:function|invoke)\\sname=
            # Special tokens:
            | <[|｜](?:tool|python_tag|channel|DSML) | \\[TOOL_(?:CALLS|REQUEST)] | ```tool_(?:code|call)
            # A list of Python calls:
            | \\[\\w{1,64}\\(\\w{1,64}=
            # JSON:
            | \\{\\s{0,32}"(?:tool_calls|function_call|arguments)"\\s?:
            | \\{\\s{0,32}"type"\\s?:\\s?"function(?:_call)?"
            | \\{\\s{0,32}"(?:name|tool|function)"\\s?:\\s?"[\\w.-]{1,64}"\\s?,\\s{0,32}"(?:arguments|parameters)"
            """.formatted(REASONING_TAG_NAME), Pattern.COMMENTS);

    private static final String MARKUP_START_CHARACTERS = "<[{`◁";

    private enum State {
        ANSWER,
        REASONING,
        TOOL_CALL
    }

    /** Text that may be the start of markup, depending on the next delta. */
    private final StringBuilder pendingText = new StringBuilder();

    private final StringBuilder answerText = new StringBuilder();
    private State state = State.ANSWER;
    private boolean hasReasoningEnded;
    private int releasedLength;

    /** Set when released text turns out to be reasoning. The caller then replaces it with the complete answer. */
    private boolean isStreamInvalid;

    private MarkupFilter() {}

    /**
     * Wraps the {@code reader} of one request, so that it receives only answer text. The rest of the answer, if any is
     * withheld, is in the result of {@link #filterReply}.
     *
     * @param omitsThinkTag whether to withhold all text until a closing reasoning tag
     * @return null if {@code reader} is null
     */
    public static @Nullable Consumer<String> filterDeltas(@Nullable Consumer<String> reader, boolean omitsThinkTag) {
        if (reader == null) {
            return null;
        }
        var filter = new MarkupFilter();
        return delta -> {
            filter.append(delta);
            reader.accept(omitsThinkTag && !filter.hasReasoningEnded ? "" : filter.releaseText());
        };
    }

    /**
     * Returns the reply without reasoning in its text.
     *
     * @throws ModelFailure {@code response_failed} if an answer has an unparsed tool call or an unclosed reasoning block
     */
    public static Reply filterReply(Reply reply) {
        var filter = new MarkupFilter();
        filter.append(reply.text());
        if (filter.state == State.ANSWER) {
            filter.answerText.append(filter.pendingText);
        } else if (reply.calls().isEmpty()) {
            log.warn(
                    "The model's text contains unparsed {} markup. Check the server's tool-call and reasoning parsers",
                    filter.state);
            throw OpenAiErrors.createInvalidResponseFailure();
        }
        return new Reply(
                filter.answerText.toString(),
                reply.calls(),
                reply.model(),
                reply.stored(),
                reply.raw(),
                reply.receipt());
    }

    @SuppressWarnings("JdkObsolete") // hitEnd() detects a partial match at the end of a delta.
    private void append(String delta) {
        Matcher matcher = MARKUP.matcher(pendingText.append(delta));
        int index = 0;
        while (index < pendingText.length()) {
            char character = pendingText.charAt(index);
            if (MARKUP_START_CHARACTERS.indexOf(character) >= 0) {
                if (matcher.region(index, pendingText.length()).lookingAt()) {
                    handleMarkup(matcher);
                    index = matcher.end();
                    continue;
                }
                if (matcher.hitEnd()) {
                    break;
                }
            }
            if (state == State.ANSWER) {
                answerText.append(character);
            }
            index++;
        }
        pendingText.delete(0, index);
    }

    private void handleMarkup(Matcher markup) {
        if (state == State.TOOL_CALL) {
            return;
        }
        if (markup.group("reasoningEnd") != null) {
            if (state == State.ANSWER) {
                discardAnswerText();
            }
            state = State.ANSWER;
            hasReasoningEnded = true;
        } else if (state == State.ANSWER) {
            state = markup.group("reasoningStart") != null ? State.REASONING : State.TOOL_CALL;
        }
    }

    /** A closing tag has no opening tag if the chat template put that in the prompt. All text before it was reasoning. */
    private void discardAnswerText() {
        if (!isStreamInvalid && !answerText.substring(0, releasedLength).isBlank()) {
            log.warn("The model streamed reasoning without an opening tag. Set omits-think-tag for it in agent.models");
            isStreamInvalid = true;
        }
        answerText.setLength(0);
        releasedLength = 0;
    }

    private String releaseText() {
        if (isStreamInvalid) {
            return "";
        }
        String text = answerText.substring(releasedLength);
        releasedLength = answerText.length();
        return text;
    }
}
