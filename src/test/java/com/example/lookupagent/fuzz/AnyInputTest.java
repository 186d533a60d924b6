package com.example.lookupagent.fuzz;

import com.example.lookupagent.fuzz.AnyInput.Target;
import java.nio.charset.StandardCharsets;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class AnyInputTest {
    @ParameterizedTest
    @EnumSource
    void handlesMutatedSeedsWithoutInternalError(Target target) {
        var random = new Random(9);
        for (String seed : AnyInput.getSeeds(target)) {
            for (int n = 0; n < 40; n++) {
                byte[] input = seed.getBytes(StandardCharsets.UTF_8);
                input[random.nextInt(input.length)] = (byte) random.nextInt();
                AnyInput.checkInput(target, input);
            }
        }
    }
}
