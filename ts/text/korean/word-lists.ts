/**
 * The nouns of one syllable that are kept. Out of context, the others are mostly particles, counters
 * and pieces of verbs.
 */
export const SHORT_NOUNS =
  "돈집물술맛꿈법책옷밥잠눈몸병암땅쌀산강숲불빛삶힘꽃닭말글일길손발귀입피뼈죄벌빚값방문창팀앱폰핵군왕팬춤형딸맘밤낮겁욕짐흙돌풀콩빵떡꿀뇌팔폐컵칼총탑섬벽땀숨꾀흠탓덕끝때곳밖속뒤앞옆뜻틈짓표평답쇼댐숍껌귤똥뱀곰쥐늪활철";

/** Nouns that say little about a subject: of time, place and degree, and light ones. */
export const KOREAN_STOP_WORDS: readonly string[] = `때 곳 밖 속 뒤 앞 옆 끝 말
지금 오늘 내일 어제 요즘 최근 현재 당시 이번 올해 작년 지난해 내년 금년 이달 이날 그때 이때 그동안 그간 동안 이후 이전 다음 처음 이제 향후
이상 이하 이내 정도 경우 관련 때문 대부분 일부 부분 전체 모두 각각 자체 자신 자기 본인 우리 여러분 가운데 가량 해당 대상 기타 여부 가지 한번
완전 진짜 정말 절대 무조건 계속 결국 사실 한편 만약 물론 보통 원래 조금 가능 필요 예정 붙임 참고`.split(
  /\s+/,
);
