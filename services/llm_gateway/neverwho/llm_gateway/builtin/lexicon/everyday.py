"""Everyday words, in dictionary form, that are no merchant or product in a question about records.

They count only as whole words, so they never cut a name up. A word that could narrow a question
(donate, borrow, damaged, 빌리다, 갚다) does not belong here: left unknown, it is tried or named.
"""

# fmt: off
# English words take -s, -ed, -ing and -ly.
ENGLISH = {
    "spend=any": """
        billing burn burnt charging costing cough drain drop expend incur outlay overspend overspent
        patronise patronize pay splash squander swipe waste
    """,
    "spend=goods": "grab nab reorder restock snag",
    "outcome=auth_failure": """
        bombard botch bruteforce hack hacker hammer intruder intrusion mistype offend offender pound probe
    """,
    "measure=average": "averaging",
    "trend": "creep evolve trending worse worsen",
    "filler": """
        'em ability absolute accomplish accord accountant accounting accrue accumulate achieve acknowledge
        act actual add admit admittedly advance advise afford aforementioned afraid agree ahead aim alarm alas
        albeit allow almost alone altogether always amass amaze amongst analyse analysis analyze annoy
        answer anxious anybody anyhow anymore anyplace anywhere apologies apologise apologize apparent
        appear appreciate approach approximate argue arise arose arrange ask assess assist assistance
        assume assure attach attend attention audit auditor authorise authorize avoid awake aware away awful
        awhile bad badly baffle barely basis became because become beg began begin behalf behave believe
        belong bet better bit bizarre blame bless bother brag breakdown bro broke brought budget built bunch
        busy calculation calm capture care careful carry catch caught cause certain certainly challenge
        chance chat choose chose clarify clear closely clue collect comfortable comment commit communicate
        compile complete compute concern conclude conduct confess confident confirmation confuse conscious
        consider constant contact context continue convenient convince copy correct could've coz
        crap crazy create curiosity cut cuz damn daunt dearly debate decent decide declare deem definite
        demand depend describe desire desperate despite detail determine devote difficult dig
        disappoint discover discuss distribute doubt dough dread dug dunno eager earnest
        easy effective effort elaborate else's em embarrass emerge enable encounter end engage enjoy
        enlighten enough enquire enquiry ensure enter entire essential establish estimate evaluate eventual
        eventually everywhere evidence exact examine excellent excite excuse execute expect explore extract
        fact fair faithful familiar fantastic favor favour fear feedback feel felt fetch figure finally
        finance financial fine finish firstly focus follow fond forget forgive forgot forgotten forward
        frank frankly freak frustrate funny further furthermore fuss gather gauge gave gee general generous
        get giving glad glance glimpse goal god gone gonna goodness gosh got gotcha gotta grand grateful
        greatly greet greetings guess guilty ha habit haha handle handy happy hassle hate haul hear heard
        heck hell helpful hence hesitate hey highlight hint hit hiya hm hmmm hold honest hope hopeful
        horrible how'd how's howdy however hurry idea ideal identify ignorant illustrate imagine immediate
        imo important impress improve incredible indeed indicate indication inform initiate inquire inquiry
        insane insight insist inspect instance intend intention introduce investigate investigation involve
        issue it'd it'll itemise itemize jeez job jot judge jump just keen keeps kick kinda knew land lay
        learn leave lemme lest let let's lets lie likely likewise listen literal loads locate lookup lots
        love lovely mad mainly maintain manage mate matter maybe meant meanwhile meeting mention mere mess
        mhm might mightn't mind minute mistaken moment moreover move must've myself namely near nearly neat
        necessary nervous nevertheless newbie nonetheless nope notice numerous observe obtain
        obvious occasion occur oh okey omg oof ooh opinion organise organize otherwise ouch ought outline
        overall overlook pal panic pardon particular patience patient pause peek perform perhaps personal
        pick pity plan pleasure plenty pls polite ponder pose position possible pour practical precise
        prefer prepare present presume pretend pretty probable probably problem proceed progress promise
        prompt proof proper propose prove provide purpose put query quite quote raise rapid rather reach
        read readout ready realise realistic realize reason recap receipt recheck reckon recognise recognize
        recollect recommend reconcile record recount reduce refer reference reflect refresh regard
        regardless regards register relate relative relevant rely remain remark remind reminder reply
        represent request research resolve respond response result retrace reveal review revisit ridiculous
        rundown sad sake satisfy say scare scary search secondly see seek seem seen select sense separate
        serious settle shame shock shortly should've sigh simple sincere sit situation skim slight snapshot
        solve somehow somewhat soon sort sorta sound speak specific specify spell spreadsheet start stay
        steal stolen stood straight stress strict struggle stuck stun stupid submit sudden
        sufficient suggest sum summarise suppose surely surprise suspect swear tabulate taking talk tally
        task tbh tend tense terrible terrific thankful thanx that'd therefore they're they've think tho
        thorough thought thrill thru thus tia tire told ton toss totally touch tough trace trouble true
        truly trust try turn ty ugh uh ultimate uncertain unclear understand uneasy unfortunate
        unsure upset urgent use useful utter vague various vast wake wanting way we'd we'll welcome
        what'd where'd whereas wherever whew whichever while who'd whoa whoever willing wise wish
        wonderful worried worry wow write wrote y'all ya yeah yep yikes yourself yup
    """,
}

# A Korean word that ends in 다 is conjugated. Any other may take a particle.
KOREAN = {
    "spend=any past": """
        가져가다 갔다오다 과금되다 과소비 과소비하다 긁다 긁히다 까먹다 깨지다 날리다 낭비 낭비하다 내다
        다녀오다 들르다 들이다 뜯기다 뜯어가다 바치다 붓다 사먹다 소모하다 승인되다 써대다 써재끼다 쏟다
        쏟아붓다 쓰다 씀씀이 지르다 지불하다 청구되다 치르다 탕진 탕진하다 태우다 털리다 퍼붓다 플렉스하다
    """,
    "spend=goods past": "득템하다 사가다 사놓다 사두다 사들이다 사오다 장만하다 재구매 재구매하다 쟁이다",
    "type=withdrawal past": "빠지다 새다 빼가다 떼가다 꺼내다 차감되다",
    "type=deposit past": "꽂히다 벌다 벌어들이다 입금되다",
    "transfer past": "쏘다 쏴주다 부치다 보내다 건네다",
    "outcome=auth_failure": """
        노려지다 노리다
        두드리다 두들기다 때리다 뚫다 찌르다 침입 침입하다 침투 침투하다 튕기다 틀리다 해커 해킹
        해킹하다
    """,
    "login attempt past": "뚫리다",
    "rank=most": "몰리다 쏠리다 집중되다",
    "filler topical": """
        가계부 감사 개발팀 검토 고생 공유 관리자님 담당 담당자 도움 문제 보안팀 상담사 상담원 선생 수고
        연말정산 예산 운영팀 인사팀 재무팀 점검 정산 조언 증빙 챗봇 회계팀
    """,
    "source=orders past": "시키다",
    "compare": "늘다 늘어나다 많아지다 오르다 적어지다 줄어들다 커지다",
    "filler": """
        가급적 가늠하다 가다 가르치다 가만 가만히 가물가물하다 가져오다 간단하다 간단히 간략하게 간략히 간만
        감사드리다 감사용 감사하다 감지되다 갑자기 갖다주다 같다 거기다 거덜나다 거의 걱정 걱정되다 걱정하다
        걸치다 검사하다 검토하다 게다가 결국 계속 계시다 고생하다 곧 곰곰이 공유하다 과연 관련해서 관찰되다
        괜찮다 괜히 굉장히 구성되다 구체적 구하다 궁금증 궁금하다 궁금해지다 귀찮다 규모 그나저나 그니까
        그다지 그래도 그래서 그러고 그러니까 그러다 그러면서 그런 그런지 그럼요 그렇게 그렇다 그렇지만
        그리고요 그리도 그만 그야말로 그저 글쎄 금방 급하다 급히 기다리다 기록되다 기록용 기분 기쁘다
        기억나다 기억하다 기왕 긴급 깔끔하다 깜박하다 깜빡하다 깜짝 꼭 꼼꼼히 꽤 끝내다 나다 나름 나열하다
        나오다 나타나다 남다 남아있다 내다보다 내친김 너무 너무너무 넘 넘어가다 넣어두다 네네 넵 놀라다 놓다
        놔두다 누적해서 느끼다 느낌 다니다 다름 다름아니라 다름이 다만 다시금 다합쳐서 다행히 단지 달하다
        담기다 담다 답답하다 답변 답하다 당연히 당장 당하다 당황하다 대강 대관절 대다 대단히 대답하다
        대략적으로 대조하다 대체로 더불어 덕분 덥다 도데체 도무지 도저히 돌리다 돌아보다 돌아오다 돌이키다
        되게 되다 되도록 되돌아보다 두다 뒤지다 드디어 드리다 듯 듯하다
        듣다 들다 들어가다 들어있다 들여다보다
        등록되다 따라서 따져보다 따지다 딱 딱히 때문 때문에 땜에 떠오르다 또한 뜨다 띄우다 마냥 마치다 마침
        막 만들다 많이들 말씀 말씀드리다 말씀하다 말이야 말인데 말하다 맞다 맞아 맞추다 맞춰보다 매우 먼저요
        모르다 모으다 모이다 모자라다 모조리 모쪼록 몰라보다 몹시 무섭다 무척 문득 문의드리다 문의하다 묻다
        물론 물어보다 뭐랄까 뭔가 미리 미안하다 미치다 바라다 바쁘다 바쁘시겠지만 반갑다 반드시 반성하다
        발견되다 발생하다 방가 배고프다 버리다 번거로우시겠지만 번거롭다 벌어지다 별로 보고서용 보고용
        보고하다 보내드리다 보니까 보다 보여주다 보이다 부디 부르다 부족하다 부탁 부탁드리다 부탁하다 분명
        분명하다 분명히 분실하다 불러내다 불러오다 불안하다 비로소 빠듯하다 빠르다 빠짐없이 뽑다 뽑아내다
        사실 사실상 살짝 살펴보다 살피다 상당히 상세하다 상세히 새삼 생각 생각나다 생각하다 생기다 설마
        설명하다 세다 세보다 세어보다 셈하다 소중한 속히 솔직히 수고하다 수준 수치 순전히 숫자 쉽게
        쉽다 슬슬 슬프다 시작하다 신경쓰다 신경쓰이다 신기하다 신속히 실례하다 실리다 실은 심각하다 심심하다
        심지어 심하다 싶다 쌓이다 아깝다 아끼다 아뇨 아니다 아니요 아마 아마도 아무래도 아무리 아무튼 아쉽다
        아예 아울러 아이고 아주 아참 아휴 안내하다 안녕하다 안녕히 안뇽 알다 알뜰하다 알려주다 알리다
        알아내다 알아듣다 알아보다 암만 암튼 약간 어디보자 어렵다 어마어마하다 어머 어서 어우 어제도 어째
        어쨌든 어쩌다 어쩐지 어차피 어휴 얼렁 얼추 엄청 엄청나다 없다 에고 에휴 여기 여보세요 여쭈다
        여쭤보다 여하튼 역시 연락드리다 연락하다 오다 오랜만 오케이 오키 올라가다 올라오다 올리다 완전 왠지
        요약하다 요청 요청드리다 요청하다 용도 우선 우와 워낙 워메 원래 원하다 웬만하면 으악 은근 은근히
        응답 이런 이렇게 이렇다 이루어지다 이뤄지다 이르다 이만 이왕 이제 이참에 인제 일부러 일어나다
        일으키다 일일이 잃어버리다 있다 잊다 잊어버리다 자그마치 자꾸 자세하게 자세하다 작성하다 잘
        잠깐만 잠시 잠시만 잡히다 장난아니다 재차 저기여 저런 저어 저지르다 적다 적어두다 적히다 전달하다
        전반적 전체적으로 전혀 절약하다 점검하다 점점 접수되다 접수하다 정리용 정리하다 정말 정말로 정작
        정확하다 제가요 제대로 제출용 제출하다 조금 조만간 조사하다 조속히 조회되다 조회하다 졸리다 좀만
        좋다 좋아 죄송하다 주다 준비하다 줄여보다 줄이다 중요하다 즉시 즐겁다 증빙용 지금요 지금은 지나가다
        지나다 지내다 진심 진짜로 진행되다 질문하다 짐작하다 집계되다 짚다 쪼들리다 쫌 쭉 찍히다 찜찜하다
        차근차근 차지하다 참고 참고로 참고용 참나 찾다 찾아보다 챙기다 처리되다 천천히 총체적 최대한 추리다
        추출하다 춥다 친절하다 커녕 탈탈 탐지되다 텅 텅텅 특별히 틈틈이 파악하다 편하다 평소 포착되다
        피곤하다 하긴 하다 하여튼 하지만 한눈 한눈에 한참 함께 항상 허걱 허전하다 헉 헐 헤아리다 헬로
        헷갈리다 현황판 혹 혹시나 혹시라도 혹여 홀랑 확실하다 확실히 확인되다 확인용 확인차 확인하다
        황당하다 회신 후딱 후회되다 후회하다 훑다 훑어보다 휴 흐음 흘러가다 흠 히히 힘들다
    """,
}
# fmt: on
