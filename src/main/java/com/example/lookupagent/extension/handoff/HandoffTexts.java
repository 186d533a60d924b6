package com.example.lookupagent.extension.handoff;

import com.example.lookupagent.answer.QuestionState;
import com.example.lookupagent.error.InvalidPropertyException;
import com.example.lookupagent.model.Prompt;
import com.example.lookupagent.text.Folding;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Chooses the language of the answer that confirms a handoff. */
final class HandoffTexts {
    private static final Map<String, String> BUILT_IN_TEXTS = Map.of(
            "en", "I have passed this conversation to our support team, who will get back to you.",
            "zh", "已将这段对话转交人工客服，我们会尽快与您联系。");

    private static final Pattern CHINESE = Pattern.compile("\\p{IsHan}");
    private static final Pattern KANA = Pattern.compile("[\\p{IsHiragana}\\p{IsKatakana}]");
    private static final Pattern WORD = Pattern.compile("\\p{IsHan}|\\b\\p{L}{2,}\\b", Pattern.UNICODE_CHARACTER_CLASS);

    private final String chineseText;
    private final String defaultText;

    HandoffTexts(HandoffProperties properties) {
        Map<String, String> texts = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        texts.putAll(BUILT_IN_TEXTS);
        texts.putAll(properties.text());
        chineseText = requireText(texts, "zh");
        defaultText = requireText(texts, Folding.trim(properties.defaultLanguage()));
    }

    /** An id or an emoji has no language, so the latest question that has a word decides. */
    String getText(QuestionState state) {
        Stream<String> earlierQuestions =
                state.conversation.turns().reversed().stream().map(Prompt.Turn::question);
        boolean isChinese = Stream.concat(Stream.of(state.question.question()), earlierQuestions)
                .filter(WORD.asPredicate())
                .findFirst()
                .filter(CHINESE.asPredicate().and(KANA.asPredicate().negate()))
                .isPresent();
        return isChinese ? chineseText : defaultText;
    }

    private static String requireText(Map<String, String> texts, String language) {
        return InvalidPropertyException.requireValue("agent.handoff.text." + language, texts.get(language));
    }
}
