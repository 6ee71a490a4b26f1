package io.btx.format;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ArchitectureTest {
  private static final JavaClasses SOURCE =
      new ClassFileImporter()
          .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
          .importPackages("io.btx.format");

  @ParameterizedTest
  @CsvSource({
    "type,type",
    "io,io type",
    "vector,vector io type",
    "index,index vector io type",
    "codec,codec vector io type",
    "table,table codec vector io type",
    "query,query table vector io type",
    "meta,meta table codec vector io type",
    "btx,btx meta table codec vector io type",
    "ctx,ctx meta table codec vector io type"
  })
  void dependenciesRunOneWay(String layer, String allowed) {
    String[] packages =
        Stream.concat(
                Stream.of("", "java..", "org.jspecify..", "net.jpountz.."),
                Stream.of(allowed.split(" ")).map(name -> "io.btx.format." + name))
            .toArray(String[]::new);
    classes()
        .that()
        .resideInAPackage("io.btx.format." + layer)
        .should()
        .onlyDependOnClassesThat()
        .resideInAnyPackage(packages)
        .check(SOURCE);
  }
}
