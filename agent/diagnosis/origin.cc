#include "agent/diagnosis/origin.h"

#include <algorithm>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"

namespace pinwatch {
namespace {

// Where a class came from says nothing inside a shaded jar, so well-known libraries go by name.
constexpr std::string_view kLibraries[] = {"akka.",
                                           "ch.qos.logback.",
                                           "clojure.",
                                           "com.fasterxml.",
                                           "com.github.benmanes.",
                                           "com.github.luben.",
                                           "com.google.common.",
                                           "com.google.gson.",
                                           "com.google.inject.",
                                           "com.google.protobuf.",
                                           "com.ibm.db2.",
                                           "com.kenai.jffi.",
                                           "com.microsoft.sqlserver.",
                                           "com.mongodb.",
                                           "com.mysql.",
                                           "com.sun.",
                                           "com.zaxxer.",
                                           "groovy.",
                                           "io.grpc.",
                                           "io.helidon.",
                                           "io.lettuce.",
                                           "io.micrometer.",
                                           "io.micronaut.",
                                           "io.netty.",
                                           "io.opentelemetry.",
                                           "io.quarkus.",
                                           "io.smallrye.",
                                           "io.undertow.",
                                           "io.vertx.",
                                           "jakarta.",
                                           "javax.",
                                           "jnr.",
                                           "kotlin.",
                                           "kotlinx.",
                                           "net.bytebuddy.",
                                           "net.jpountz.",
                                           "okhttp3.",
                                           "okio.",
                                           "oracle.",
                                           "org.apache.",
                                           "org.bouncycastle.",
                                           "org.bytedeco.",
                                           "org.codehaus.",
                                           "org.conscrypt.",
                                           "org.duckdb.",
                                           "org.eclipse.",
                                           "org.flywaydb.",
                                           "org.glassfish.",
                                           "org.gradle.",
                                           "org.h2.",
                                           "org.hibernate.",
                                           "org.jboss.",
                                           "org.jdbi.",
                                           "org.jooq.",
                                           "org.junit.",
                                           "org.lmdbjava.",
                                           "org.lwjgl.",
                                           "org.mariadb.",
                                           "org.mockito.",
                                           "org.mybatis.",
                                           "org.openjdk.",
                                           "org.postgresql.",
                                           "org.rocksdb.",
                                           "org.slf4j.",
                                           "org.springframework.",
                                           "org.sqlite.",
                                           "org.testng.",
                                           "org.xerial.",
                                           "pinwatch.junit.",
                                           "pinwatch.offload.",
                                           "pinwatch.pinlib.",
                                           "reactor.",
                                           "redis.clients.",
                                           "scala.",
                                           "software.amazon.",
                                           "tools.jackson.",
                                           "worker.org.gradle."};

template <typename Prefixes>
bool StartsWithAny(std::string_view name, const Prefixes& prefixes) {
  return std::ranges::any_of(prefixes, [name](std::string_view p) { return name.starts_with(p); });
}

// "com.example." of "com.example.shop.Main", "shop." of "shop.Main", "" of "Main".
std::string_view Organisation(std::string_view class_name) {
  const size_t first = class_name.find('.');
  if (first == std::string_view::npos) return "";
  const size_t second = class_name.find('.', first + 1);
  return class_name.substr(0, (second == std::string_view::npos ? first : second) + 1);
}

bool IsGenerated(std::string_view class_name) {
  return absl::StrContains(class_name, "CGLIB$$") || absl::StrContains(class_name, "$Proxy") ||
         absl::StrContains(class_name, "$HibernateProxy");
}

}  // namespace

bool HasJdkName(std::string_view class_name) {
  constexpr std::string_view kPrefixes[] = {"java.", "jdk.", "sun.", "com.sun.tools."};
  return StartsWithAny(class_name, kPrefixes);
}

OriginRule::OriginRule(std::vector<std::string> app_prefixes, std::string_view command)
    : app_prefixes_(std::move(app_prefixes)) {
  const size_t jar_end = absl::StrCat(command, " ").find(".jar ");
  const std::string_view first_word = command.substr(0, command.find(' '));
  const auto last_part = [](std::string_view path) { return path.substr(path.rfind('/') + 1); };
  if (first_word.ends_with(".jar") ||
      (first_word.starts_with('/') && jar_end != std::string::npos)) {
    main_jar_ = absl::StrCat("/", last_part(command.substr(0, jar_end)), ".jar");
  } else if (!StartsWithAny(last_part(first_word), kLibraries)) {
    main_package_ = Organisation(last_part(first_word));
  }
}

Origin OriginRule::Of(std::string_view class_name, bool jdk_loader,
                      std::string_view location) const {
  if (jdk_loader || HasJdkName(class_name)) return Origin::kJdk;
  if (IsGenerated(class_name)) return Origin::kLibrary;
  if (!app_prefixes_.empty()) {
    return StartsWithAny(class_name, app_prefixes_) ? Origin::kApplication : Origin::kLibrary;
  }
  if (StartsWithAny(class_name, kLibraries)) return Origin::kLibrary;
  const bool in_folder = !location.empty() && !absl::StrContains(location, ".jar");
  const bool in_fat_jar_itself = absl::StrContains(location, "-INF/classes");
  if (in_folder || in_fat_jar_itself || (!main_jar_.empty() && location.ends_with(main_jar_)) ||
      (!main_package_.empty() && class_name.starts_with(main_package_))) {
    return Origin::kApplication;
  }
  return Origin::kUnknown;
}

}  // namespace pinwatch
