"""English words. `reading` and `routing` give the tags their meaning."""

# fmt: off
WORDS = {
    # What is asked about.
    "source=orders": "order orders ordered ordering invoice invoices package packages parcel parcels"
        " shipment shipments deliveries order_(number|numbers|id|ids) (one|1)_order credit_(note|notes)",
    "source=transactions": "transaction transactions txn txns statement statements"
        " (account|bank|card)_activity (bank|credit_card|debit_card) cash_flow (one|1)_transaction",
    "spend=any": "of_my_money money_(go|going|gone|went) spending_(up|down) spend spends spent spending"
        " spendings"
        " expense expenses expenditure expenditures pay paid paying payment payments cost costs charge"
        " charges charged bill bills billed blow blew blown splurge splurged (drop|dropped)_on"
        " (shell|shelled|fork|forked)_out go_to went_to gone_to visit visits visited (set|sets)_me_back"
        " (fill|filled)_up (eat|eats|ate|eating)_(up|most_of|into) (more|less)_expensive_than"
        " (laid|lay)_out (part|parted)_with (burn|burned|burnt|run|ran|go|went)_through overcharge"
        " overcharged overcharging (fork|forked|hand|handed)_over pricier costlier"
        " (pop|popped|stop|stopped|drop|dropped|swing|swung)_(into|by) (one|1)_(purchase|payment)"
        " (went|gone|goes)_on goes_to",
    "category": "(fill|filled)_up",
    "spend=goods": "buy bought buying purchase purchases purchased shop shopped shopping",
    "type=deposit": "deposit deposits deposited depositing income incoming inflow inflows credits credited"
        " receive received earn earned earnings (came|come|comes|coming|went|gone)_(in|into) money_in"
        " (paid|pay|put)_into put_in (paid|pay|sent|send|gave|give_back)_me"
        " (sending|sends|paying|pays|transferring|transferred|wired|wiring)_me"
        " (transferred|transfer|sent|send)_to_me (get|got|been|was_i)_paid (got|get)_from did_i_make_from"
        " was_i_(last_|first_|)paid (get|got|been)_(last_|)paid payday"
        " (pay|paid)_(back_to_me|me_back|to_me) reimbursed_me"
        " incoming_(payment|payments|transfer|transfers|money)"
        " (get|got)_(any|some)_money (get|got|gotten|getting)_(any_|)(money|anything|cash|a_payment)_from",
    "type=withdrawal": "withdraw withdraws withdrew withdrawn withdrawed withdrawing withdrawal"
        " withdrawals withdrawl withdrawls outgoing outgoings outflow outflows debit debits debited"
        " (went|go|gone|going|goes|came)_out money_out (take|took|taken|paid)_out"
        " (left|leave|leaves|leaving)_(my|the|our)_account",
    "type=both": "in_and_out (came|come|went)_in_and_out money_in_and_out net_(flow|change|cash_flow)"
        " cash_flow",
    "transfer": "send sent transfer transfers transferred wire wired remitted",
    "card": "card cards (credit|debit)_card",
    "account": "account accounts",
    "balance": "balance balances money_(do_i_have|have_i_got|i_have) (is|left)_in_my_account",
    "profile=points": "point points (reward|rewards|loyalty|bonus)_(points|balance)"
        " (point|points)_balance mileage",
    "profile=grade": "grade tier (membership|member|loyalty|customer)_(level|status|rank|grade|tier)"
        " status_level"
        " my_(level|rank) membership am_i_(a_|)(vip|gold|silver|bronze|platinum) what_level_am_i"
        " am_i_(a_|still_a_|)(vip|gold|silver|bronze|platinum|diamond|premium)_(member|customer)",
    "profile=name": "my_name who_am_i name_(on|is_on)_(my_account|file) name_do_you_have",
    "profile=all": "profile my_(account_|member_|)(info|information|details) tell_me_about_my_account"
        " my_account_(summary|status)",
    "status=pending": "pending unpaid awaiting_payment",
    "status=paid": "paid_orders status_paid",
    "status=preparing": "processed preparing processing being_(prepared|processed) in_preparation",
    "status=shipped": "shipped dispatched in_transit on_(the|its|their)_way being_(shipped|delivered)"
        " out_for_delivery en_route (heading|headed|coming)_(my_way|to_me)",
    "status=delivered": "delivered arrived completed fulfilled finished",
    "status=cancelled": "cancelled canceled cancellations cancelations cancellation did_i_cancel i_cancel"
        " called_off voided (call|calling)_off scrapped credit_(note|notes)",
    "status=returned": "returned returns did_i_return i_return sent_back did_i_send_back",
    "status=refunded,partly_refunded": "refund refunds refunded (get|got|gotten)_back money_back",
    "status=partly_refunded": "(partly|partially)_refunded partial_(refund|refunds)",
    "status=pending,paid,preparing,shipped": "to_be_delivered waiting_(for|on) undelivered outstanding"
        " open_(order|orders) active_(order|orders) in_progress"
        " still_(open|coming|waiting|waiting_for|waiting_on)"
        " (not_yet|haven't|hasn't)_(yet_|)(been_|)(arrived|delivered)"
        " not_(arrived|been_delivered|delivered_yet) yet_to_(arrive|be_delivered)"
        " (did|have)_i_not_(yet_|)(receive|received|get|got)"
        " (haven't)_i_received not_(yet_|)received still_not_here"
        " (hasn't|haven't|didn't|not|never)_(yet_|)(turned|shown|showed|turn|show)_up"
        " (hasn't|haven't|didn't|not|never)_(yet_|)(come|came|arrive|arrived|received|got|gotten)"
        " (anything|something|what's|orders)_coming still_to_(come|arrive) still_(expecting|due)"
        " (is|are|running)_late delayed overdue taking_so_long am_i_expecting where's_my_stuff"
        " where_is_my_stuff",
    "status=pending,paid,preparing": "(waiting|yet)_to_(ship|be_shipped) unshipped"
        " (not|haven't|hasn't)_(yet_|)(been_|)shipped still_(waiting|yet)_to_(ship|be_shipped)"
        " awaiting_(shipment|dispatch) (waiting|yet)_to_(go_out|be_sent|be_dispatched)"
        " (still|left)_to_(ship|be_shipped|be_sent|be_dispatched)"
        " (not|haven't|hasn't)_(you_|)(yet_|)(been_|)(shipped|dispatched|sent_out)"
        " (not|haven't|hasn't)_(you_|been_|)sent_yet not_yet_(been_|)sent",
    "source=orders listing": "paid_orders (open|active)_(order|orders) order_(number|numbers|id|ids)",

    # What is wanted of it.
    "measure=total": "sum_up rundown recap tally calculate compute tot_up damage net_(flow|change|cash_flow)"
        " cash_flow how_much total totals totaled totalled sum summed altogether (add|adds|added)_up worth"
        " stats summary summarize summarise net grand_total running_total",
    "measure=count": "how_many count counts number_of how_often no._of",
    "measure=quantity": "quantity quantities units pieces qty",
    "measure=average": "usually normally average avg mean typical typically usual per_(visit|ride|trip)",
    "listing": "anything list show display see view history details pull_up look_up give_me find check"
        " records record activity each_one one_by_one the_full_list",
    "which": "which what what's whats what're what_(happened|went_on)",
    "when": "how_long_ago when when's what_(date|time) date dates how_many_(days|weeks|months)_ago",
    "where": "where where's wheres",
    "who": "who who's whom everyone_who everybody_who anyone_who",
    "status=returned me past sort=newest": "did_i_last_(return|send_back)",
    "status=cancelled me past sort=newest": "did_i_last_cancel",
    "status=returned me past": "(of|is|where's|about)_my_return",
    "state": "ship get_here be_here where's_my_stuff where_is_my_stuff status statuses state track tracking"
        " arrive arriving",
    "sort=largest": "largest biggest highest greatest priciest costliest dearest most_expensive max maximum"
        " most_costly",
    "sort=smallest": "smallest lowest cheapest least_expensive min minimum tiniest least_costly",
    "sort=newest": "previous latest last newest most_recent most_recently last_time was_i_last_paid",
    "sort=newest several": "recent recently lately last_few newest_first nowadays these_days of_late"
        " newest_to_oldest",
    "sort=oldest": "the_longest first earliest oldest very_first first_time was_i_first_paid",
    "sort=oldest several": "oldest_first chronologically oldest_to_newest",
    "sort=largest several": "big large major expensive (largest|biggest|highest|most_expensive)_first"
        " (sorted|sort|ordered)_by_(amount|price|total)"
        " (most_expensive|largest|highest)_to_(cheapest|smallest|lowest)",
    "sort=smallest several": "(smallest|cheapest|lowest)_first"
        " (cheapest|smallest|lowest)_to_(most_expensive|largest|highest)",
    "rank=most": "most mostly top worst busiest peak main (eat|eats|ate|eating)_most_of heaviest leading"
        " noisiest hardest",
    "rank=least": "least fewest bottom",
    "rank=most often": "most_(often|frequent|frequently|common|commonly|active|targeted|attacked) favorite"
        " favourite",
    "rank=least often": "least_(often|frequently|frequent)",
    "compare": "bigger larger smaller greater spending_(up|down) rise grew dropped compare compared"
        " comparing comparison vs vs. versus against than difference differ more less higher lower increase"
        " increased decrease decreased (go|gone|went)_(up|down) up_or_down change changed fewer"
        " (more|less)_expensive_than (more|less)_expensive pricier costlier cheaper",
    "each": "break_(it|that|this|them)_down by per each every breakdown (break|broken)_down grouped group"
        " split distinct different unique",
    "noun=month": "month months",
    "noun=month each": "monthly month_(by|to|on|over)_month month-by-month a_month",
    "noun=month each measure=average": "(a|an)_(typical|average|normal)_month",
    "noun=day": "day days",
    "noun=day each": "daily day_by_day a_day",
    "noun=counterparty": "merchant merchants store stores shops vendor vendors payee payees places"
        " counterparty counterparties retailer retailers recipient recipients sender senders which_shop",
    "noun=product": "product products item items goods line_(item|items)",
    "noun=host": "host hosts hostname server servers machine machines box boxes",
    "noun=source_address": "ip ips (ip|source)_(address|addresses) source_(ip|ips) address addresses"
        " source sources attacker attackers talker talkers",
    "noun=login_name": "user users username usernames (user|login|account)_(name|names)"
        " user_(account|accounts)",
    "noun=event_type": "type types kind kinds event_(type|types)",
    "plural": "orders transactions purchases payments deposits withdrawals expenses charges transfers"
        " ones merchants stores shops vendors places products items months days hosts servers machines"
        " ips addresses users usernames accounts (ip|source)_addresses source_ips logins events attempts"
        " failures invoices (user|login)_names",
    "not": "except excluding exclude skip omit remove neither rather_than instead_of drop_the without"
        " besides (other_than|apart_from|aside_from|but_not)"
        " not non minus not_(counting|including) (leave|leaving)_out ignoring ignore aren't weren't isn't"
        " wasn't haven't hasn't didn't don't never outside_of away_from"
        " (everything|anything|all|everywhere|anywhere)_but (don't|do_not)_(count|include)",
    "not_before": "aside excluded left_out not_(included|counted) (doesn't|don't)_count",
    "not unable": "can't couldn't won't wouldn't doesn't unable (not|wasn't|weren't|isn't|aren't)_able",
    "including": "including include incl counting",
    "and": "and or nor plus & , / vs vs. versus than against (more|less)_expensive_than +",
    "role=at": "at @",
    "role=to": "to",
    "role=from": "from",
    "role=on": "on",
    "role=for": "for as",
    "of": "of",
    "unsupported": "median percent percentage % ratio share proportion weekly yearly annually quarterly"
        " hourly hour weekday weekdays weekends (by|per|each|every|which|what|a)_(week|year|quarter|hour)"
        " on_track category categories country countries forecast predict"
        " (mondays|tuesdays|wednesdays|thursdays|fridays|saturdays|sundays) mornings evenings nights"
        " (at|during_the|in_the)_(night|morning|evening|afternoon) recurring duplicate duplicates twice"
        " unusual abroad overseas online offline convert converted"
        " (in|during|over|around|last|this)_(the_|)(christmas|holidays|easter|thanksgiving)"
        " (financial|fiscal|tax)_year billing_(cycle|period) since same_(time|point)"
        " (have|has|with)_(problems|issues) (with|using)_points how_many_(line_items|lines)",
    # Words that are idle in a story, where they change the question.
    "unsupported me past": "did_i_(almost|nearly|plan_to|mean_to|intend_to|forget_to|avoid|reduce|cut)"
        " do_i_(expect|plan|intend)_to_(spend|pay) estimate_my",
    "unsupported past": "(was|were|are)_(stolen|stuck|investigated|resolved) (that|which)_were_reported"
        " personal_(spending|expenses|purchases) of_each_other",

    # Security events.
    "log": "(suspicious|security|login)_activity event events log logs syslog"
        " security_(event|events|log|logs) log_(lines|entries)",
    "login": "login_activity login logins logon logons log-in log-ins"
        " (log|logged|logging|sign|signed|signing)_(in|into|on) sign-in sign-ins signin signins auth"
        " authenticate authenticated authentication authentications (get|got|gotten|getting)_(in|into)",
    "outcome=auth_failure": "suspicious abnormal anything_(weird|odd|strange|unusual|fishy) break_(in|into)"
        " break-in break-ins targeted attacked"
        " attack attacks attacking attackers attacker fail fails failed failing failure failures"
        " (didn't|did_not)_(work|succeed) under_attack (is|are|been|keeps)_(hitting|hammering)"
        " unsuccessful rejected denied (going|go|went|gone)_after most_(targeted|attacked)",
    "outcome=auth_success": "succeed succeeds successful successfully succeeded success successes accepted",
    "event=auth_failure": "(login|authentication|auth|sign-in)_(error|errors)"
        " (blocked|bad|invalid)_(login|logins) logins_(were_|)blocked"
        " (failed|wrong|bad|incorrect)_(password|passwords) password_failures brute_force brute-force"
        " failed_(attempt|attempts) auth_failure (password|passwords)_wrong"
        " password_(entered|typed)_(wrong|incorrectly)"
        " (mistyped|invalid)_(password|passwords) brute_(forced|forcing) brute-forced brute-forcing"
        " password_(spraying|guessing) credential_stuffing",
    "login attempt past": "compromised",
    "outcome=auth_failure rank=most": "hit_(the_|)hardest",
    "attempt": "attempt attempts attempted tries tried trying",
    "event=invalid_user": ""
        " (invalid|unknown|nonexistent|non-existent)_(user|users|username|usernames|accounts)"
        " invalid_user",
    "event=session_open": "sessions_(were_|)opened opened_sessions session_(open|opens|opened)",
    "event=session_close": "sessions_(were_|)closed closed_sessions session_(close|closes|closed) logouts",
    "event=privilege_use": "sudo sudo_(command|commands|use|usage)"
        " privilege_(use|uses|escalation|escalations) privileged_commands",
    "event=account_change": "account_(change|changes)",
    "event=firewall_block": "firewall_(block|blocks|drops|denies)"
        " blocked_(connections|packets|traffic|by_the_firewall) firewall_blocked did_the_firewall_block",

    # A question about rules rather than records.
    "policy applies": "break_(a|any|our)",
    "policy": "isms isms-p breach_(a|any|the|our) who_(can|may|approves|should|must)"
        " (can|could)_i_get_(a_refund|my_money_back|free) (max|maximum)_(number|login|failed|attempts)"
        " how_(is|are)_(failed|user|access) policy policies rule rules regulation regulations procedure"
        " procedures guideline guidelines requirement requirements clause clauses article section terms"
        " handbook allowed permitted prohibited required require requires must should shall mandatory"
        " supposed_to (have|has|need|needs)_to can_(i|we|a|an|customers|employees|users|staff) may_i"
        " how_(do|can|should|would)_(i|we|you|one) how_to how_(long|soon|quickly|fast)"
        " how_(is|are)_(a|an) what_happens what_if what_(do|should)_(i|we)_do if why explain define"
        " definition meaning eligible is_it_(possible|ok|okay)"
        " (can|could)_(still_|)be cancellable returnable refundable (fall|falls)_under violate violates"
        " violated violation apply applies comply compliance do_you_(accept|offer|ship|charge)"
        " (minimum|maximum|min|max)_(order|purchase|deposit|withdrawal)_(amount|value|quantity|for)"
        " (the|a|your)_(minimum|min)_order lockout locked lock work works do_i_need"
        " is_there_a_(minimum|maximum|limit|fee) control"
        " controls what_does_the under_warranty (is|are)_accepted where_do_i_(send|return) points_worth"
        " where_(does|do|will)_(my|the|a)_(refund|refunds)",
    "general": "how_(is|are) do_you do_we does_the_company will limit limits fee fees method methods"
        " option options process period window deadline benefit benefits expire expires expiry expiration"
        " shipping delivery standard criteria threshold retention retained kept stored (run|runs)_out",
    "policy action": "cancel return delete update reset i_want_to_(cancel|return) refund_(my|me|this|it)"
        " (want|like)_(my_money_back|a_refund|a_different)",
    "documents": "document documents docs doc policies files manuals",
    "outline": "outline contents table_of_contents toc sections chapters headings clauses structure",
    "readable": "can_i_(see|read|access|view|open) i_can_(see|read|access|view|open) available"
        " (have_|)access_to am_i_allowed_to_(see|read) visible",
    "greeting": "hi hello hey thanks thank_you thx help what_can_you_do good_(morning|afternoon|evening)"
        " bye (morning|afternoon|evening)(,|!|.)",

    # Whose, and whether it has happened.
    "me": "(in|under)_my_name i i've ive i'm im i'd my mine my_(name|level|rank) did_i_(cancel|return)"
        " who_am_i"
        " was_i_(last_|first_|)paid",
    "my": "my",
    "measure=average filler": "per_(order|transaction|purchase|payment)",
    "both": "both together combined",
    "whole": "all everything everywhere",
    "rest": "else other others the_rest",
    "measure=count noun=product plural": "how_many_things",
    "sort=newest when": "how_(long|many_days)_(since|has_it_been_since)",
    "sort=newest when me past": "when_did_i_(stop|quit)",
    "measure=count noun=login_name plural": "how_many_people",
    "filler remaining": "left remaining remains",
    "any": "any",
    "past": "did was were had been spent bought ordered purchased paid deposited withdrew withdrawn"
        " received cancelled canceled refunded returned delivered shipped pending so_far ever happened"
        " occurred there_been any history cancellations what_(happened|went_on)",
    "back": "those these them they that it that_one of_(those|these|them|that|which) same instead then ones"
        " each_one one_by_one the_(individual|full_list)",
    "follow": "(what|how)_about and_(what|how)_about now only just also",
    "ever": "ever all_time all-time overall lifetime in_all to_date of_all_time",
    "single": "single in_one_go at_once at_one_time individual (one|1)_(order|purchase|payment|transaction)",
    "sum": "amount value",
    "trend": "trend trends over_time timeline",
    "applies": "breach_(a|any|the|our) (fall|falls)_under violate violates violated"
        " (relevant|related|applicable) covers cover",
    "recently": "recent recently lately nowadays these_days of_late",
    "yes_no": "is has was did",
    "price": "priciest costliest dearest most_expensive cheapest least_expensive",
    "unit_price": "unit_price price_of apiece per_(unit|piece)",
    "any me past": "do_we_have_any",
    "sort=largest back": "the_(more_expensive|pricier|dearer)_one",
    "sort=smallest back": "the_(cheaper|less_expensive)_one",
    "rank=most measure=quantity": "best-selling best_selling",
    "noun=counterparty which": "(which|what)_place",
    "noun=counterparty each": "(by|per|each)_place",
    "name": "first_aid (tank|crop)_(top|tops) best_buy whole_foods money_box"
        " (playing|business|gift|birthday|christmas|greeting|memory|sd|graphics)_(card|cards)",
    "count=2": "couple couple_of",
    "to_me": "to_me (to|into)_my_account",
    "type=both measure=total": "(income|deposits)_(minus|less)_(spending|expenses|withdrawals) left_over"
        " did_i_save have_i_saved in_the_(red|black) (break|broke|breaking)_even surplus deficit"
        " come_out_ahead",
    "generic": "ride rides trip trips subscription subscriptions runs fare fares plan habit habits"
        " addiction",
    "filler maybe_not": "no but forget",
    "maybe_not": "less",
    "habitual": "do does",
    "happened": "what_(happened|went_on) what's_(happening|been_happening) what's_(going_on|up_with)",
    "since_then": "since_(then|that_day)",
    "filler": "(loyalty|rewards)_(program|programme|scheme)"
        " (daily|weekly|monthly|quarterly|annual|expense)_(report|review|meeting)"
        " lost_(to|on) database mention mentions mentioning saying"
        " (don't|can't)_(remember|know|recall|see) not_sure saw sees experience experienced seeing"
        " show_up showed_up appear appears appeared involved affected reported noted caught triggered"
        " produced originating accounted_for account_for responsible_for had_any try behind lot"
        " (after|net_of)_(refunds|cancellations|returns) (need|have|want)_to_(know|see|check) id ids there"
        " anyone anybody someone somebody occur occurs occurring happen happens included includes"
        " figure_out work_out (working|trying)_to_(see|find|figure) keep i'll we've we're you've you're"
        " what've who've dear sir madam team folks guys buddy mate man dude hoping hope wish would've"
        " appreciate interested provide share_with_me send_me_a_list fetch retrieve bring print pull output"
        " generate confirm verify recall remember forgot_(what|how_much) checking asking ask sure whether"
        " exact precise actual accurate rough ballpark simply even very too such whatever following"
        " respective corresponding associated regarding concerning re related_to linked tied belonging"
        " matching match throughout along amongst upon onto back far past existing ending wise cumulative"
        " aggregate aggregated gross sum_up added up_until_now good great cool nice awesome perfect alright"
        " anyway btw fyi asap lol wait oops say says said means other else in_terms_of down break meant he"
        " she him her"
        " others the_rest everywhere among a an the"
        " is are am be being do does done doing has have having will would could can you your u me we us"
        " our there's here this its it's that's in into with within during over across about around up out"
        " off so please pls plz kindly tell let know want wanted wanna like need get got gotten give go"
        " went make made place placed placing put take took run ran use used all everything anything"
        " something some whole entire full complete money amount amounts value price prices figure number"
        " numbers time times one single individual thing things stuff currently current right still yet"
        " already again exactly roughly approximately approx actually really honestly basically quick"
        " quickly question curious wondering wonder remind ok okay well um hmm yo sorry oh though much many"
        " how combined together both either separately respectively between left remaining own personal"
        " come came comes coming end ended ends look looks looking info information report overview data"
        " entries seen logged recorded detected observed registered found containing contain contains"
        " contained named called (can|could|may)_i_(get|have|know|check|ask) (could|may)_i_(see|view)"
        " i_(need|have|want)_to_(know|see|check) let_me_know able till_now until_now up_to_now as_of_now"
        " at_the_moment at_all rack racked accumulated saved collected currency currencies by_currency"
        " per_currency sorted sort ranked ranking rank going happening hit targeted targeting attacked"
        " generated caused originate originated responsible system systems cheers size yes towards toward"
        " via through involving too_much (a_lot|lots)_of a_(while|bit)_(ago|back) (cut|cutting)_(back|down)"
        " (would|will)_it_be_possible_to is_it_possible_to_(get|see|know) (an|any)_update any_news"
        " (turn|turned)_out getting if_(you|u)_(could|can|would|will|please) if_you_don't_mind"
        " if_(possible|any|so|anything)"
        " (need|needs|have)_to_(find_out|figure_out|work_out|confirm|verify|review)"
        " (works|work)_out_(to|at) should_be_(easy|quick)"
        " (can|could|may)_i_(please|just)_(get|have|know|check|ask|see) (can|could)_we_(get|have|check|see)"
        " taken given gone known shown brought sought thought"
        " (don't|can't)_(recognise|recognize|understand) (per|each)_(ride|trip|time|cup|charge)"
        " (per|each)_(order|transaction|purchase|payment|visit) (one|1)_(more|last|other)_(thing|question)"
        " (tell|know)_(me_|)more (once|any)_more"
        " a_(copy|sense|chance|bit|moment|favor|favour|feeling|peek|glance|snapshot|reminder)"
        " (an|any|no|rough)_(idea|clue|chance) heads_up (chase|chasing|follow|following)_up"
        " (lost|lose|losing|keep|keeping)_track by_the_way is_there_(a|any)_way_to on_earth the_(hell|heck)"
        " over_the_course_of (dear|hi|hello)_support possibly (can|could|may)_i_find_out",
}
# fmt: on

# One slip of the fingers in these is forgiven.
SPELL_CHECKED = """
    month months yesterday today spend spent spending order orders ordered deposit deposits deposited
    withdraw withdrawal withdrawals transaction transactions purchase purchases total average largest
    biggest smallest cheapest latest recent points status cancelled delivered shipped refunded failed
    login logins failures merchant expensive january february april august september october november
    december policy payment payments number
"""
_NEGATED = "is are was were do does did has have could would"
SLIPS = {
    "mant": "many", "nany": "many", "mush": "much", "muc": "much", "hw": "how", "hwo": "how", "mch": "much",
    "mcuh": "much", "muhc": "much", "mnay": "many",
    "mny": "many", "waht": "what", "wat": "what", "wht": "what", "teh": "the", "ths": "this",
    "tihs": "this", "thsi": "this", "lsat": "last", "lst": "last", "las": "last", "shwo": "show",
    "yaer": "year", "wek": "week", "weke": "week", "recieve": "receive", "recieved": "received",
    "howmuch": "how much", "howmany": "how many", "gimme": "give me", "pts": "points", "b/w": "between",
    "w/o": "without", "ur": "your", "r": "are", "abt": "about", "amt": "amount", "cannot": "can't",
    "expences": "expenses", "btwn": "between", "cant": "can't", "wont": "won't",
    **{f"{verb}nt": f"{verb}n't" for verb in _NEGATED.split()},
}  # fmt: skip
