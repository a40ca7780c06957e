"""A made-up staff handbook, with questions that paraphrase it. The judgments are model-labelled.

Each row is a passage and the question that it answers. Neighbouring rows are alike on purpose.
"""

# ruff: noqa: E501

ENGLISH = [
    ("Staff earn fifteen days of paid annual leave. Up to five unused days carry over to the next year.", "Do I lose vacation that I did not take?"),
    ("Sick leave beyond three days in a row needs a certificate from a physician.", "When is a doctor's note required?"),
    ("Either parent may take twelve months of leave after a birth or an adoption.", "time off for a new baby"),
    ("Work beyond forty hours a week is paid at one and a half times the hourly wage.", "What is the overtime rate?"),
    ("Wages are paid on the 25th of each month, or the Friday before if that is a holiday.", "When does my salary arrive?"),
    ("Flights under six hours are booked in economy. Longer ones may be booked in business class.", "Can I fly business class?"),
    ("Hotels are repaid up to 180 dollars a night against an itemised receipt.", "accommodation limit on a trip"),
    ("Gifts from suppliers worth over 50 dollars must be declined or handed to the compliance office.", "A vendor sent me an expensive present"),
    ("Passwords have at least fourteen characters and are never reused between systems.", "minimum password length"),
    ("An account locks for thirty minutes after five wrong passwords.", "What happens if I keep failing to log in?"),
    ("Accounts of departing staff are disabled on their last working day.", "When is access removed for someone who quits?"),
    ("Administrators sign in with a FIDO2 key as a second factor.", "FIDO2"),
    ("A lost or stolen laptop is reported to the security desk within one hour and wiped remotely.", "I left my computer in a taxi"),
    ("Laptop disks are encrypted, and the screen locks after five idle minutes.", "Is disk encryption required?"),
    ("Databases are backed up nightly, and a restore is rehearsed every quarter.", "How often is restoring tested?"),
    ("Access logs are retained for two years in storage that cannot be altered.", "log retention period"),
    ("Customers' personal data is erased thirty days after they close their account.", "When do we delete a former customer's information?"),
    ("Customers are notified of a leak of personal data within 72 hours.", "deadline for breach notification"),
    ("Guests sign the register at reception, wear a badge and are escorted at all times.", "May visitors walk around alone?"),
    ("Suspicious e-mail is forwarded to the security desk without opening its links.", "What should I do with a phishing message?"),
]  # fmt: skip

KOREAN = [
    ("연차휴가는 해마다 15일을 부여하며, 사용하지 못한 일수는 5일까지 다음 해로 이월할 수 있다.", "남은 연차를 내년에 써도 되나요?"),
    ("질병으로 사흘 넘게 쉬려는 직원은 의사의 진단서를 제출하여야 한다.", "아파서 오래 쉴 때 필요한 서류는?"),
    ("만 8세 이하의 자녀를 둔 직원은 1년 이내의 육아휴직을 신청할 수 있다.", "아이를 키우려고 휴직하고 싶어요"),
    ("주 40시간을 넘는 연장근로에는 통상임금의 50퍼센트를 가산하여 지급한다.", "연장 근로 수당은 얼마인가요?"),
    ("급여는 매월 25일에 지급하되, 그날이 휴일이면 전날 지급한다.", "월급날이 언제예요?"),
    ("비행시간이 6시간 미만인 출장에는 일반석 항공권을 이용한다.", "출장 갈 때 비행기 좌석 등급"),
    ("출장 숙박비는 1박에 15만 원 한도에서 영수증에 따라 정산한다.", "호텔 비용은 얼마까지 받을 수 있나요?"),
    ("거래처로부터 5만 원이 넘는 선물을 받으면 돌려주거나 준법감시팀에 신고한다.", "협력업체가 비싼 선물을 보냈어요"),
    ("비밀번호는 14자 이상으로 정하고 다른 시스템에서 다시 쓰지 않는다.", "패스워드 최소 길이"),
    ("비밀번호를 5회 잘못 입력하면 계정이 30분 동안 잠긴다.", "로그인에 계속 실패하면 계정은 어떻게 되나요?"),
    ("퇴직자의 계정과 접근권한은 마지막 근무일에 회수한다.", "퇴사한 사람의 접근 권한은 언제 없애나요?"),
    ("관리자는 FIDO2 보안키로 2차 인증을 거쳐 접속한다.", "FIDO2"),
    ("노트북을 분실하거나 도난당하면 1시간 안에 보안팀에 알리고 원격으로 초기화한다.", "노트북을 잃어버렸어요"),
    ("노트북의 디스크는 암호화하고, 5분간 쓰지 않으면 화면이 잠기도록 한다.", "화면잠금 시간"),
    ("데이터베이스는 매일 밤 백업하고 분기마다 복구 훈련을 실시한다.", "복구훈련은 얼마나 자주 하나요?"),
    ("접속기록은 위조할 수 없는 저장소에 2년간 보관한다.", "접속 기록 보관기간"),
    ("탈퇴한 회원의 개인정보는 30일이 지나면 파기한다.", "회원 탈퇴 후 개인 정보는 언제 삭제되나요?"),
    ("개인정보가 유출되면 72시간 이내에 정보주체에게 통지하여야 한다.", "유출 사고를 고객에게 알리는 기한"),
    ("방문객은 안내 데스크에서 출입증을 받고 직원과 동행하여야 한다.", "외부인이 혼자 사무실에 들어와도 되나요?"),
    ("의심스러운 메일은 링크를 열지 말고 보안팀에 전달한다.", "피싱 이메일을 받으면 어떻게 하나요?"),
]  # fmt: skip
