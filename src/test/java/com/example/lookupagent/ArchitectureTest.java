package com.example.lookupagent;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import com.tngtech.archunit.lang.ArchCondition;
import org.jspecify.annotations.NullMarked;
import org.junit.jupiter.api.Test;
import org.springframework.stereotype.Component;

class ArchitectureTest {
    private static final String ROOT = ArchitectureTest.class.getPackageName();
    private static final JavaClasses SOURCE = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages(ROOT);

    @Test
    void onlyTheOpenAiAdaptersImportTheSdk() {
        noClasses()
                .that()
                .resideOutsideOfPackages(
                        ROOT + ".model.openai..", ROOT + ".extension.rollback", ROOT + ".extension.routing")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("com.openai..", "okhttp3..", ROOT + ".model.openai..")
                .check(SOURCE);
    }

    @Test
    void coreDoesNotDependOnExtensions() {
        noClasses()
                .that()
                .resideOutsideOfPackage(ROOT + ".extension..")
                .should()
                .dependOnClassesThat()
                .resideInAPackage(ROOT + ".extension..")
                .check(SOURCE);
    }

    /** The demo renders its answers with the plain extension's templates. */
    @Test
    void extensionsDoNotDependOnEachOther() {
        slices().matching(ROOT + ".extension.(*)..")
                .should()
                .notDependOnEachOther()
                .ignoreDependency(
                        JavaClass.Predicates.resideInAPackage("..demo"),
                        JavaClass.Predicates.resideInAPackage("..plain"))
                .allowEmptyShould(true)
                .check(SOURCE);
    }

    @Test
    void declaredToolsDoNotDependOnJdbc() {
        noClasses()
                .that()
                .resideInAPackage(ROOT + ".tool.declared")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("java.sql..", "org.springframework.jdbc..", ROOT + ".tool.sql")
                .check(SOURCE);
    }

    @Test
    void toolsDoNotDependOnModels() {
        noClasses()
                .that()
                .resideInAPackage(ROOT + ".tool..")
                .should()
                .dependOnClassesThat()
                .resideInAPackage(ROOT + ".model..")
                .check(SOURCE);
    }

    /** Spring cannot proxy a final class or a record, as it must for annotations such as {@code @PreAuthorize}. */
    @Test
    void componentsCanBeProxied() {
        classes()
                .that()
                .areMetaAnnotatedWith(Component.class)
                .should()
                .notHaveModifier(JavaModifier.FINAL)
                .check(SOURCE);
    }

    @Test
    void packagesFormNoCycle() {
        slices().matching(ROOT + ".(**)").should().beFreeOfCycles().check(SOURCE);
    }

    @Test
    void everyPackageIsNullMarked() {
        classes()
                .should(ArchCondition.from(DescribedPredicate.<JavaClass>describe(
                        "be in a null-marked package", type -> type.getPackage().isAnnotatedWith(NullMarked.class))))
                .check(SOURCE);
    }
}
